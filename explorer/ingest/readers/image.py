"""Scans and screenshots. Each frame of a TIFF is a page."""

import warnings
from typing import Any

from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from explorer.ingest.readers.builder import Builder
from explorer.ingest.readers.ocr import LONGEST_SIDE, Ocr
from explorer.ingest.readers.page_prose import add_pages
from explorer.ingest.readers.source import Refusal, Source
from explorer.messages import Message
from explorer.model.parsed import Parsed

_ICON_PIXELS = 40_000


def read(source: Source) -> Parsed:
    builder, ocr = Builder(source.alive), Ocr(source.alive)
    pages = []
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(source.stream, formats=("PNG", "JPEG", "TIFF", "GIF", "WEBP", "BMP"))
    except Image.DecompressionBombError:
        raise Refusal("too_large", "The picture is over the limit of 178 megapixels. Scale it down.") from None
    except UnidentifiedImageError:
        raise Refusal.damaged(Message("the picture cannot be decoded")) from None
    with image:
        if image.width * image.height < _ICON_PIXELS:
            raise Refusal("empty", "The picture is too small to hold text.")
        for number, frame in enumerate(ImageSequence.Iterator(image) if image.format == "TIFF" else [image], 1):
            pages.append(ocr.read(number, _on_paper(frame).copy))
            source.alive()
    add_pages(builder, pages, source.alive)
    return ocr.finish(builder)


def _on_paper(frame: Any) -> Any:
    """Upright, grey, on white where it was transparent, and of a size that Tesseract reads well."""
    frame.draft("L", (LONGEST_SIDE, LONGEST_SIDE))
    frame = ImageOps.exif_transpose(frame)
    if frame.has_transparency_data:
        frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
    frame = frame.convert("L")
    return ImageOps.scale(frame, min(2 if max(frame.size) < 1300 else 1, LONGEST_SIDE / max(frame.size)))
