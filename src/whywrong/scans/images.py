"""A page of any file as an upright picture, with nothing of the file's metadata in it."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import IO, Any

import pi_heif
import pypdfium2 as pdfium
from PIL import Image, ImageOps

from whywrong.scans.sources import BadPage, is_pdf, opened
from whywrong.transcripts import Box, Page

MOST_PIXELS = 64_000_000
MOST_PAGES = 5_000
LONGEST = 2_000
"""Pixels along a page as we read it: 170 to the inch on A4."""
_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "TIFF")
_DAMAGED = "It is damaged, or is not a JPEG, PNG, HEIC or PDF file. Scan it again."
_PDFIUM = RLock()
"""PDFium may be in only one thread at a time."""

pi_heif.register_heif_opener()


def count_pages(page: Page) -> int:
    with opened(page) as file:
        if is_pdf(file):
            with _pdf(file) as document:
                count = len(document)
        else:
            with _image(file) as image:
                # A photo's other frames are its thumbnail or depth map.
                count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    if count > MOST_PAGES:
        raise BadPage(f"It has {count:,} pages, and the limit is {MOST_PAGES:,}. Split it.")
    return count


def picture(page: Page, longest: int = LONGEST) -> Image.Image:
    """In RGB, on white, and no longer than `longest`."""
    with pdf_page(page) as sheet:
        if sheet is not None:
            return rendered(sheet, longest)
    with opened(page) as file, _image(file) as image:
        if page.number > 1:
            image.seek(page.number - 1)
            _refuse_if_large(*image.size)
        scale = min(longest / max(image.size), 1)
        image.draft(None, (math.ceil(image.width * scale), math.ceil(image.height * scale)))
        # At the limit each copy is 256 MB, so none is made without need.
        ImageOps.exif_transpose(image, in_place=True)
        upright = image.convert("I").point(lambda level: level / 256) if image.mode.startswith("I") else image
        if upright.mode != (mode := "RGBA" if upright.has_transparency_data else "RGB"):
            upright = upright.convert(mode)
        upright.thumbnail((longest, longest))
        # A new image, since Pillow carries EXIF data and comments over to a copy.
        paper = Image.new("RGB", upright.size, "white")
        paper.paste(upright, mask=upright if upright.mode == "RGBA" else None)
        return paper


@contextmanager
def pdf_page(page: Page) -> Iterator[Any]:
    """PDFium's page, or None for an image. The document is opened afresh, as it keeps every image that it has drawn."""
    with opened(page) as file:
        if not is_pdf(file):
            yield None
            return
        with _pdf(file) as document:
            document.init_forms()
            yield document[page.number - 1]


def rendered(sheet: Any, longest: int) -> Image.Image:
    for inside in sheet.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        _refuse_if_large(*inside.get_px_size())
    image: Image.Image = sheet.render(longest / max(sheet.get_size())).to_pil().convert("RGB")
    return image


def blanked(image: Image.Image, area: Box | None) -> Image.Image:
    """With an area painted over in the colour of the paper."""
    if area is None:
        return image
    left, top = math.floor(area.left * image.width), math.floor(area.top * image.height)
    right, bottom = math.ceil(area.right * image.width), math.ceil(area.bottom * image.height)
    colours = image.resize((32, 32), Image.Resampling.NEAREST).tobytes()
    paper = tuple(sorted(colours[band::3])[32 * 24] for band in range(3))
    result = image.copy()
    result.paste(paper, (left, top, right, bottom))
    return result


def as_jpeg(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=88)
    return file.getvalue()


@contextmanager
def _pdf(file: IO[bytes]) -> Iterator[Any]:
    try:
        with _PDFIUM, pdfium.PdfDocument(file) as document:
            yield document
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise BadPage("It is encrypted. Save a copy with no password." if locked else _DAMAGED) from None


@contextmanager
def _image(file: IO[bytes]) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(file, formats=_FORMATS)
        _refuse_if_large(*image.size)
        yield image
    except Image.DecompressionBombError:
        raise _too_large() from None
    # Each of Pillow's decoders has its own error for a damaged file.
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError):
        raise BadPage(_DAMAGED) from None


def _refuse_if_large(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise _too_large()


def _too_large() -> BadPage:
    return BadPage(f"The image is past the limit of {MOST_PIXELS // 10**6} million pixels. Save it smaller.")
