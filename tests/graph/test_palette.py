import re

from explorer.graph.palette import theme_color, type_color


def luminance(color):
    channels = (((channel / 255 + 0.055) / 1.055) ** 2.4 for channel in bytes.fromhex(color[1:]))
    return sum(share * channel for share, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True))


def test_every_colour_has_a_contrast_of_three_on_light_and_on_dark():
    types = ["person", "organization", "location", "concept", "tag", "document", "section", "item", "set", "product"]
    for color in [*map(type_color, types + [f"own_{n}" for n in range(50)]), *map(theme_color, range(-1, 60))]:
        assert re.fullmatch("#[0-9a-f]{6}", color)
        assert 1.05 / (luminance(color) + 0.05) >= 3, color
        assert (luminance(color) + 0.05) / (luminance("#1b1f27") + 0.05) >= 3, color


def test_things_seen_together_differ():
    checklist = ["article", "layer", "set", "test", "tag", "concept", "product", "organization", "person", "location"]
    assert len(set(map(type_color, checklist))) == len(checklist)
    assert len(set(map(theme_color, range(-1, 24)))) == 25
