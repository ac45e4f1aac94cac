import io
import unicodedata

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.sample_files import docx_bytes, hwpx_bytes, pptx_bytes, saved, xlsx_bytes, zip_bytes, zip_parts
from xval.core.places import place_of
from xval.documents.reading import read_bytes

KOREAN = "국내 확진자는 9,661명으로 나타났다.\n\n사망자는 158명이다."
WESTERN = "The café’s “best” year cost €5.\n\nIt closed."


def place(source, words):
    return place_of(source, source.text.index(words))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((KOREAN, name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp949")),
        (WESTERN, "cp1252"),
    ],
)
def test_text_reads_the_same_however_it_was_saved(text, encoding, line_end):
    assert read_bytes("a.TXT", text.replace("\n", line_end).encode(encoding)).text == text


def test_decomposed_hangul_is_composed():
    source = read_bytes(
        unicodedata.normalize("NFD", "보고.md"), unicodedata.normalize("NFD", KOREAN).encode()
    )
    assert (source.name, source.text) == ("보고.md", KOREAN)


def test_a_csv_source_has_rows():
    source = read_bytes("a.csv", b'city;size\n\n"Seoul\nCity";9,4\n')
    assert (source.text, place(source, "Seoul")) == ("city | size\n\nSeoul City | 9,4", "row 3")


def test_word_keeps_headings_and_tables():
    source = read_bytes("a.docx", docx_bytes(["# Results", "It rose.", [["City", "Size"], ["Seoul", "9"]]]))
    assert source.text == "Results\n\nIt rose.\n\nCity | Size\nSeoul | 9"
    assert place(source, "Seoul") == 'paragraph 3, table row 2, under "Results"'


def test_word_gives_what_its_reader_sees():
    document = docx.Document()
    paragraph = document.add_paragraph("It is ")
    for change in (
        "<w:del {}><w:r><w:delText>not </w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>10</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    paragraph.add_run("6").font.superscript = True
    paragraph.add_run("hidden").font.hidden = True
    paragraph.add_run("struck").font.strike = True
    document.styles.add_style("Secret", 1).font.hidden = True
    document.add_paragraph("hidden by its style", "Secret")
    document.add_comment(paragraph.runs[0], "a reviewer's comment")
    assert read_bytes("a.docx", saved(document)).text == "It is 10⁶"


def test_word_draws_its_clause_numbers():
    document = docx.Document()
    levels = [(12, "decimal", "%1."), (3, "decimal", "%1.%2"), (1, "lowerLetter", "(%3)")]
    design = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (start, kind, text) in enumerate(levels)
    )
    numbering = document.part.numbering_part.element
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{design}</w:abstractNum>')
    )
    list_id = numbering.add_num(90).numId
    for depth, text in [
        (0, "Term"),
        (1, "We shall:"),
        (2, "build"),
        (2, "repair"),
        (1, "You shall:"),
        (2, "pay"),
    ]:
        number = document.add_paragraph(text)._p.get_or_add_pPr().get_or_add_numPr()
        number.get_or_add_ilvl().val, number.get_or_add_numId().val = depth, list_id
    source = read_bytes("a.docx", saved(document))
    assert place(source, "repair") == "paragraph 4, clause 12.3(b)"
    assert place(source, "pay") == "paragraph 6, clause 12.4(a)"


def test_a_workbook_shows_cells_as_displayed_without_comments_or_hidden_sheets():
    book = openpyxl.load_workbook(
        io.BytesIO(xlsx_bytes([["secret"]], [["Share", 0.125, 1234567.891, 7, 0.1 + 0.2]]))
    )
    book.worksheets[0].sheet_state, book.active = "hidden", 1
    sheet = book.worksheets[1]
    sheet["B1"].number_format, sheet["C1"].number_format, sheet["D1"].number_format = (
        "0.0%",
        '#,##0"원"',
        "000",
    )
    sheet["A1"].comment = openpyxl.comments.Comment("a reviewer's comment", "editor")
    sheet["A4"], sheet["A900"], sheet["A902"] = "near", "far", "last"
    source = read_bytes("a.xlsx", saved(book))
    assert source.text == "Sheet2\nShare | 12.5% | 1,234,568원 | 007 | 0.3\n\n\nnear\n[row 900]\nfar\n\nlast"
    assert [place(source, word) for word in ("near", "far", "last")] == [
        f"sheet 2, row {n}" for n in (4, 900, 902)
    ]


def test_slides_keep_notes_and_tables_but_not_comments_or_hidden_slides():
    deck = pptx.Presentation(io.BytesIO(pptx_bytes([("Draft", "secret"), ("Sales", "Up\nBy 10")])))
    deck.slides[0]._element.set("show", "0")
    slide = deck.slides[1]
    point = slide.placeholders[1].text_frame.paragraphs[1]
    point.level, exponent = 1, point.add_run()
    exponent.text = "6"
    exponent.font._element.set("baseline", "30000")
    table = slide.shapes.add_table(1, 2, 0, 6_000_000, 900_000, 90_000).table
    table.cell(0, 0).text, table.cell(0, 1).text = "Seoul", "9"
    slide.notes_slide.notes_text_frame.text = "Unaudited."
    parts = zip_parts(saved(deck))
    home = "http://schemas.openxmlformats.org"
    parts["ppt/comments/comment1.xml"] = (
        f'<cmLst xmlns="{home}/presentationml/2006/main">'
        '<cm authorId="0" idx="1"><text>wrong?</text></cm></cmLst>'
    )
    kind = f"{home}/officeDocument/2006/relationships/comments"
    link = f'<Relationship Id="c" Type="{kind}" Target="../comments/comment1.xml"/>'
    links = "ppt/slides/_rels/slide2.xml.rels"
    parts[links] = parts[links].replace(b"</Relationships>", link.encode() + b"</Relationships>")
    source = read_bytes("a.pptx", zip_bytes(parts))
    assert set(source.text.split("\n\n")) == {"Sales", "Up", "By 10⁶", "Seoul | 9", "Unaudited."}
    assert place(source, "Up") == "slide 2"


def test_hangul_keeps_footnotes_but_not_comments():
    def inner(text):
        return f"<hp:subList><hp:p><hp:run><hp:t>{text}</hp:t></hp:run></hp:p></hp:subList>"

    controls = (
        f"<hp:footNote>{inner('잠정 수치')}</hp:footNote>",
        f"<hp:hiddenComment>{inner('숨은 설명')}</hp:hiddenComment>",
        f'<hp:fieldBegin type="MEMO" id="1">{inner("검토 의견")}</hp:fieldBegin>',
    )
    runs = "".join(f"<hp:ctrl>{control}</hp:ctrl>" for control in controls)
    source = read_bytes(
        "a.hwpx", hwpx_bytes(["첫 문단"], f"<hp:p><hp:run><hp:t>늘었다</hp:t>{runs}</hp:run></hp:p>")
    )
    assert source.text == "첫 문단\n\n늘었다[1]\n\n[1] 잠정 수치"


PAGE = """<!doctype html><html><head><title>Bridge | News</title><meta property="og:site_name" content="News">
<meta property="article:published_time" content="2021-05-04T10:00">
<link rel="canonical" href="https://example.org/a">
</head><body class="with-sidebar"><nav>Home</nav>
<div class="cookie-bar">We use cookies.</div><article><h1>Bridge</h1>
<p>The bridge <del>never</del> reopened to <a href="/l">lorries</a> after
   a long repair that cost 10<sup>6</sup> won.</p><p hidden>Secret.</p><p style="display: none">Secret.</p>
<table><tr><td rowspan="2">Seoul</td><td>9</td></tr><tr><td>8</td></tr></table>
<p>No.</p><script>x()</script>
<footer>Correction: it was May.</footer></article>
<div id="comments"><p>I doubt it.</p></div><footer>Imprint</footer>"""


def test_a_web_page_keeps_every_paragraph_and_drops_the_furniture():
    source = read_bytes("a.html", PAGE.encode())
    assert source.text.split("\n\n") == [
        "Bridge",
        "The bridge reopened to lorries after a long repair that cost 10⁶ won.",
        "Seoul | 9\nSeoul | 8",
        "No.",
        "Correction: it was May.",
    ]
    assert (source.publisher, source.date, source.url) == ("News", "2021-05-04", "https://example.org/a")


def test_a_web_page_saved_as_one_file():
    archive = 'Content-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n'
    archive += "Content-Transfer-Encoding: quoted-printable\n\n<p>The caf=C3=A9 clo=\nsed.</p>\n--b--"
    assert read_bytes("a.mhtml", archive.encode()).text == "The café closed."
