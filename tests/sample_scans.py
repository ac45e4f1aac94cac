"""Scans and pictures of text, made on the spot. Korean needs a Korean font on the computer."""

import io

import pypdfium2
from reportlab.lib.utils import ImageReader, simpleSplit

from tests.sample_files import KOREAN_FONT, drawn_pdf

SMALL_PAGE = (340, 130)  # points; a few lines are quicker to recognise than a whole page


def rendered(draw, size=SMALL_PAGE, dpi=200):
    """A grey picture of whatever `draw(canvas)` draws."""
    page = pypdfium2.PdfDocument(drawn_pdf(draw, pagesize=size))[0]
    return page.render(scale=dpi / 72, grayscale=True).to_pil().convert("L")


def write(canvas, text, left, top, width, font="Helvetica"):
    font = KOREAN_FONT if any("가" <= letter <= "힣" for letter in text) else font
    canvas.setFont(font, 10)
    for step, line in enumerate(simpleSplit(text, font, 10, width)):
        canvas.drawString(left, top - 15 * step, line)


def picture_of(text, size=SMALL_PAGE, dpi=200, font="Helvetica"):
    return rendered(lambda canvas: write(canvas, text, 30, size[1] - 40, size[0] - 60, font), size, dpi)


def picture_bytes(picture, format="PNG", **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def scanned_pdf(pages, before=lambda canvas: None, after=lambda canvas: None):
    """A picture is a scanned page, a text a typeset one, and None a blank one.

    `before` and `after` draw under and over each picture.
    """

    def draw(canvas):
        for page in pages:
            canvas.setPageSize(SMALL_PAGE)
            if isinstance(page, str):
                write(canvas, page, 30, 90, 280)
            elif page:
                size = page.width * 72 / 200, page.height * 72 / 200
                canvas.setPageSize(size)
                before(canvas)
                canvas.drawImage(ImageReader(page), 0, 0, *size)
                after(canvas)
            canvas.showPage()

    return drawn_pdf(draw)
