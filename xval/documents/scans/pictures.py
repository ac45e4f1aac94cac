"""Makes a PDF of a picture, with a page for each of its frames, upright and on an opaque ground."""

import io
import math
from collections.abc import Iterator

import pypdfium2
from PIL import Image, ImageOps, ImageSequence, ImageStat, UnidentifiedImageError

from xval.core.errors import InputError
from xval.documents.scans.limits import PICTURE_PIXELS, RECOGNISED_PIXELS, require_few_pages

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF")
_PAGE_WIDTH = 595  # points, as A4, so that its letters have a usual size
_ORIENTATION, _SUBFILE_TYPE = 274, 254  # tags
_THUMBNAIL = 1


def as_pdf(data: bytes) -> bytes:
    document = pypdfium2.PdfDocument.new()
    for frame in _frames(data):
        document.import_pages(page_of(_as_shown(frame)))
    return saved(document)


def page_of(picture: Image.Image, width: float = _PAGE_WIDTH) -> pypdfium2.PdfDocument:
    """A PDF of one page, `width` points wide."""
    file, resolution = io.BytesIO(), 72 * picture.width / width
    options = {} if picture.mode == "1" else {"quality": 92}
    picture.save(file, "PDF", resolution=resolution, **options)
    return pypdfium2.PdfDocument(file.getvalue())


def saved(document: pypdfium2.PdfDocument) -> bytes:
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _frames(data: bytes) -> Iterator[Image.Image]:
    """Only a TIFF's frames are pages. Those of other formats are an animation, a depth map or a preview."""
    Image.MAX_IMAGE_PIXELS = None  # the limit below comes with a message
    try:
        picture = Image.open(io.BytesIO(data), formats=_FORMATS)
    except UnidentifiedImageError:
        raise InputError(
            "The picture is damaged, or in a format that xval does not read, such as HEIC. Save it as JPEG or PNG."
        ) from None
    is_tiff = picture.format == "TIFF"
    require_few_pages(getattr(picture, "n_frames", 1) if is_tiff else 1)
    for frame in ImageSequence.Iterator(picture) if is_tiff else [picture]:
        if frame.width * frame.height > PICTURE_PIXELS:
            raise InputError(
                "The picture is larger than the limit of {limit} megapixels. "
                "Save a smaller copy, or split it.",
                limit=PICTURE_PIXELS // 10**6,
            )
        if not (is_tiff and frame.tell() and frame.getexif().get(_SUBFILE_TYPE, 0) & _THUMBNAIL):
            yield frame


def _as_shown(frame: Image.Image) -> Image.Image:
    across, down = (float(dots) for dots in frame.info.get("dpi", (1, 1)))
    picture = ImageOps.exif_transpose(frame) if frame.getexif().get(_ORIENTATION, 1) != 1 else frame
    if picture.mode.startswith(("I", "F")):  # more than 8 bits, which `convert` would clip
        picture = picture.convert("F")
        brightest = float(picture.getextrema()[1]) or 1  # type: ignore[arg-type]
        picture = picture.point(lambda value: value * (255 / brightest)).convert("L")
    elif picture.has_transparency_data:
        picture = _on_a_ground(picture if picture.mode == "RGBA" else picture.convert("RGBA"))
    elif picture.mode not in ("1", "L", "RGB"):
        picture = picture.convert("RGB")
    if down and 1.5 < across / down < 2.5:  # a fax, whose dots are twice as tall as they are wide
        picture = picture.resize((picture.width, round(picture.height * across / down)))
    shrink = math.sqrt(RECOGNISED_PIXELS / (picture.width * picture.height))
    if shrink < 1 and picture.mode != "1":
        return picture.resize((math.ceil(picture.width * shrink), math.ceil(picture.height * shrink)))
    return picture


def _on_a_ground(picture: Image.Image) -> Image.Image:
    """White, unless the letters themselves are light."""
    opacity = picture.getchannel("A")
    light = ImageStat.Stat(picture.convert("L"), opacity).median[0] > 200
    mostly_clear = ImageStat.Stat(opacity).mean[0] < 128
    ground = Image.new("RGB", picture.size, "black" if light and mostly_clear else "white")
    ground.paste(picture, mask=opacity)
    return ground
