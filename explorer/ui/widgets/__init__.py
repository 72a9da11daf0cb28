"""Small parts that panels are built from. None of them reads its text as markup."""

from explorer.ui.widgets.blocks import Callout, Card, Dot, Feed, Fold, Tone, empty_state, section
from explorer.ui.widgets.controls import (
    QuestionField,
    action_button,
    below,
    button,
    drop_down,
    explained_drop_down,
    icon_button,
    link_row,
    narrow_drop_down,
    plain_table,
    popup_menu,
)
from explorer.ui.widgets.layout import Part, boxed, column, having, restyle, row
from explorer.ui.widgets.text import Text, label, menu_text, tooltip, utf16_length

__all__ = [
    "Callout",
    "Card",
    "Dot",
    "Feed",
    "Fold",
    "Part",
    "QuestionField",
    "Text",
    "Tone",
    "action_button",
    "below",
    "boxed",
    "button",
    "column",
    "drop_down",
    "empty_state",
    "explained_drop_down",
    "having",
    "icon_button",
    "label",
    "link_row",
    "menu_text",
    "narrow_drop_down",
    "plain_table",
    "popup_menu",
    "restyle",
    "row",
    "section",
    "tooltip",
    "utf16_length",
]
