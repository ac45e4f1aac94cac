"""PDFs with tables, made on the spot."""

import io

from tests.sample_files import KOREAN_FONT, drawn_pdf

GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
ROW_RULES = [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")]
BOOK_RULES = [
    (side, (0, row), (-1, row), 1, "black")
    for side, row in (("LINEABOVE", 0), ("LINEBELOW", 0), ("LINEBELOW", -1))
]
STRIPES = [("ROWBACKGROUNDS", (0, 0), (-1, -1), ["white", "lightgrey"])]
STYLES = {"grid": GRID, "row rules": ROW_RULES, "book rules": BOOK_RULES, "stripes": STRIPES, "bare": []}
PROSE = (
    "The council met in March to review the accounts, and found that spending on roads had risen by 12% since "
    "2019. Members asked why the harbour bridge was closed for 45 days, although the contract allowed only 30. "
)


def write(canvas, x, y, lines, size=10, font="Helvetica"):
    canvas.setFont(font, size)
    for step, line in enumerate(lines):
        canvas.drawString(x, y - step * size * 1.2, line)


def place(canvas, rows, lefts, top=700, step=14):
    """An unruled table, drawn row by row."""
    for number, row in enumerate(rows):
        for left, cell in zip(lefts, row, strict=True):
            write(canvas, left, top - step * number, [cell])


def table(rows, style=(), **options):
    from reportlab.platypus import Table

    is_korean = any("가" <= letter <= "힣" for row in rows for cell in row for letter in cell)
    fonts = (KOREAN_FONT, KOREAN_FONT) if is_korean else ("Helvetica", "Helvetica-Bold")
    usual = [
        ("FONT", (0, 0), (-1, -1), fonts[0]),
        ("FONT", (0, 0), (-1, 0), fonts[1]),
        ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
    ]
    return Table(rows, style=[*usual, *style], **options)


def flowed_pdf(*blocks, columns=1):
    """Texts and tables, which flow over columns and pages that have a running title and a number."""
    from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph, Spacer

    def margins(canvas, document):
        write(canvas, 60, 805, ["Annual report"], size=8)
        write(canvas, 290, 30, [str(document.page)], size=8)

    drawn_pdf(lambda canvas: None)  # registers the Korean font
    file, width = io.BytesIO(), 480 / columns
    frames = [Frame(55 + width * column, 70, width, 700, rightPadding=14) for column in range(columns)]
    flowing = [Paragraph(block) if isinstance(block, str) else block for block in blocks]
    document = BaseDocTemplate(
        file, pageTemplates=[PageTemplate(frames=frames, onPage=margins)], invariant=True
    )
    document.build([part for block in flowing for part in (block, Spacer(0, 12))][:-1])
    return file.getvalue()


def lines_of(rows):
    return "\n".join(" | ".join(" ".join(cell.split()) for cell in row).strip() for row in rows)
