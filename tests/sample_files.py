"""Small files of each format, made on the spot."""

import io
import struct
import zipfile
from xml.sax.saxutils import escape

from tests.mail_files import compound_file


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def drawn_pdf(draw, **options):
    """A PDF of whatever `draw(canvas)` draws. `KOREAN_FONT` holds Hangul."""
    from reportlab.pdfbase import pdfmetrics
    from reportlab.pdfbase.cidfonts import UnicodeCIDFont
    from reportlab.pdfgen.canvas import Canvas

    pdfmetrics.registerFont(UnicodeCIDFont(KOREAN_FONT))
    canvas = Canvas(None, invariant=True, **options)
    draw(canvas)
    return canvas.getpdfdata()


KOREAN_FONT = "HYSMyeongJo-Medium"


def pdf_bytes(pages, password=None):
    """One page for each text, wrapped. An empty text gives a page that holds only a picture."""
    from PIL import Image
    from reportlab.lib.utils import ImageReader, simpleSplit

    def draw(canvas):
        for text in pages:
            if not text:
                canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 0, 0, 595, 842)
            font = KOREAN_FONT if any("가" <= letter <= "힣" for letter in text) else "Helvetica"
            cursor = canvas.beginText(72, 770)
            cursor.setFont(font, 10, 13)
            for paragraph in text.split("\n"):
                for line in simpleSplit(paragraph, font, 10, 450) or [""]:
                    cursor.textLine(line)
            canvas.drawText(cursor)
            canvas.showPage()

    return drawn_pdf(draw, encrypt=password)


def docx_bytes(blocks):
    """A text is a paragraph, or a heading if it starts with "# ". A list of rows is a table."""
    import docx

    document = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block.removeprefix("# "), "Heading 1" if block.startswith("# ") else None)
        else:
            table = document.add_table(0, len(block[0]))
            for row in block:
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
    return saved(document)


def xlsx_bytes(*sheets):
    """Each sheet is a list of rows."""
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Sheet{number}")
        for row in rows:
            sheet.append(row)
    return saved(book)


def pptx_bytes(slides):
    """Each slide is a title and a body."""
    import pptx

    deck = pptx.Presentation()
    for title, body in slides:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = body
    return saved(deck)


def hwpx_bytes(paragraphs, extra_xml=""):
    body = "".join(f"<hp:p><hp:run><hp:t>{escape(text)}</hp:t></hp:run></hp:p>" for text in paragraphs)
    home = "http://www.hancom.co.kr/hwpml/2011"
    return zip_bytes(
        {
            "mimetype": "application/hwp+zip",
            "Contents/header.xml": f'<hh:head xmlns:hh="{home}/head"/>',
            "Contents/section0.xml": f'<hs:sec xmlns:hs="{home}/section" xmlns:hp="{home}/paragraph">'
            f"{body}{extra_xml}</hs:sec>",
        }
    )


def zip_bytes(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def zip_parts(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def with_parts(data, changes):
    """The package with parts added or replaced. A pair of texts replaces the first by the second."""
    parts = zip_parts(data)
    for name, change in changes.items():
        parts[name] = parts[name].decode().replace(*change) if isinstance(change, tuple) else change
    return zip_bytes(parts)


def link(link_id, kind, target):
    """A change for `with_parts` that adds a relationship."""
    kind = f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
    return (
        "</Relationships>",
        f'<Relationship Id="{link_id}" Type="{kind}" Target="{target}"/></Relationships>',
    )


def chart_slide(deck, categories, series, number_format="General"):
    """Adds a slide with a column chart, and returns the chart."""
    from pptx.chart.data import CategoryChartData
    from pptx.enum.chart import XL_CHART_TYPE

    data = CategoryChartData(number_format=number_format)
    data.categories = categories
    for name, values in series.items():
        data.add_series(name, values)
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    return shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 0, 900_000, 900_000, data).chart


def hwp_record(kind, level, data):
    return struct.pack("<I", kind | level << 10 | len(data) << 20) + data


def hwp_bytes(paragraphs):
    """A short, uncompressed HWP 5 file."""
    body = b"".join(
        hwp_record(66, 0, bytes(22)) + hwp_record(67, 1, f"{words}\r".encode("utf-16-le"))
        for words in paragraphs
    )
    header = b"HWP Document File".ljust(32, b"\0") + bytes([0, 3, 0, 5]) + bytes(220)
    definitions = hwp_record(16, 0, struct.pack("<H24x", 1))
    return compound_file({"FileHeader": header, "DocInfo": definitions, "BodyText": {"Section0": body}})
