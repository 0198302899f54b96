"""Photographs and scans in image files, read as the scanned pages of a PDF are."""

import io
from typing import Any

from PIL import Image, ImageOps, UnidentifiedImageError

from treeseeker.tools.reading import limits
from treeseeker.tools.reading.limits import UnreadableError
from treeseeker.tools.reading.passages import Content
from treeseeker.tools.reading.pdf.document import content_of
from treeseeker.tools.reading.pdf.scans import with_scans_read
from treeseeker.tools.reading.pdf.shapes import Page

_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP")
_LONGER_SIDE = (2000, 4500)
"""OCR misreads the small letters of a screenshot, and gains nothing from a camera's pixels."""


def parse(data: bytes, uri: str) -> Content:
    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise _too_large() from None
    except UnidentifiedImageError:
        raise UnreadableError("it is corrupt, or not a picture") from None
    # The frames of other formats are an animation or a thumbnail.
    count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1

    def picture(index: int, dpi: int) -> Any:
        image.seek(index)
        if image.width * image.height > limits.MAX_PIXELS:
            raise _too_large()
        return _on_white(ImageOps.exif_transpose(image))

    pages, warning = with_scans_read([Page([], [], 0, scanned=True)] * count, picture, uri)
    content = content_of(pages, "", warning)
    if count == 1:
        content.blocks = [block._replace(page=None) for block in content.blocks]
    return content


def _too_large() -> UnreadableError:
    return UnreadableError(f"it is past the limit of {limits.MAX_PIXELS:,} pixels")


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        image = image.point(lambda shade: shade / 256)
    clear = image.convert("RGBA")
    grey = Image.new("L", image.size, 255)
    grey.paste(clear.convert("L"), mask=clear.getchannel("A"))
    longer, (least, most) = max(image.size), _LONGER_SIDE
    # A long screenshot is narrow, and shrinking it would lose its letters.
    scale = min(3, least / longer) if longer < least else min(1, most / min(image.size))
    return ImageOps.scale(grey, scale, Image.Resampling.LANCZOS)
