""".doc, .xls, RTF, OpenDocument and EPUB, and files that only bear those names."""

import io
from pathlib import Path
from types import SimpleNamespace

import olefile
import pytest

from tests.sample_files import docx_bytes, zip_bytes
from xval.core.errors import InputError
from xval.core.places import place_of
from xval.documents.layout import Layout
from xval.documents.readers import markup, trees
from xval.documents.readers.old_word.objects import add_object
from xval.documents.reading import read_bytes
from xval.documents.tables import table_rows
from xval.workflows.files import claims_from_file

DOC, XLS, CHART = (
    (Path(__file__).with_name("fixtures") / name).read_bytes()
    for name in ("contract.doc", "sales.xls", "chart.doc")
)
FONTS = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset2{\*\panose 0505}Symbol;}{\f2\fcharset129 Batang;}}"
STYLES = """
<style:font-face style:name="S1" svg:font-family="Symbol"/>
<style:style style:family="text" style:name="Out"><style:text-properties style:text-line-through-style="solid"/>
</style:style><style:style style:family="text" style:name="T1" style:parent-style-name="Out"/>
<style:style style:family="text" style:name="T2"><style:text-properties text:display="none"/></style:style>
<style:style style:family="text" style:name="T3"><style:text-properties style:font-name="S1"/></style:style>
<style:style style:family="text" style:name="T4"><style:text-properties style:text-position="super 58%"/>
</style:style><style:style style:family="table" style:name="Hid"><style:table-properties table:display="false"/>
</style:style><text:list-style style:name="L">
<text:list-level-style-number text:level="1" style:num-format="1" text:start-value="3" style:num-suffix="."/>
<text:list-level-style-number text:level="2" style:num-format="a" text:display-levels="2"/></text:list-style>"""
MERGED = """<table:table table:name="Sales"><table:table-row>
<table:table-cell table:number-rows-spanned="2"><text:p>North</text:p></table:table-cell>
<table:table-cell table:number-columns-repeated="2"><text:p>1</text:p></table:table-cell></table:table-row>
<table:table-row><table:covered-table-cell/><table:table-cell/><table:table-cell><text:p>4</text:p>
</table:table-cell></table:table-row></table:table>"""


def rtf(body):
    return (r"{\rtf1\ansi\ansicpg1252\deff0" + FONTS + body + "}").encode()


def open_document(kind, body, **parts):
    home = "urn:oasis:names:tc:opendocument:xmlns"
    names = {name: name for name in ("office", "text", "table", "style")} | {
        "draw": "drawing",
        "svg": "svg-compatible",
    }
    declared = " ".join(f'xmlns:{prefix}="{home}:{name}:1.0"' for prefix, name in names.items())
    content = (
        f"<office:document-content {declared}><office:automatic-styles>{STYLES}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    return zip_bytes(
        {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content, **parts}
    )


def epub(chapters, **parts):
    items = "".join(
        f'<item id="{name}" href="{name}.xhtml" media-type="application/xhtml+xml"/>' for name in chapters
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    head = '<head><title/><link rel="stylesheet" href="a.css"/></head>'
    return zip_bytes(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
            "book/a.opf": f"<package><metadata><title>A book</title></metadata><manifest>{items}</manifest>"
            f"<spine>{spine}</spine></package>",
            **{
                f"book/{name}.xhtml": f"<html>{head}<body>{chapters[name]}</body></html>"
                for name in sorted(chapters)
            },
            **parts,
        }
    )


def left_out(source):
    return {omission.kind.value for omission in source.left_out}


def test_a_doc_reads_as_word_shows_it():
    source = read_bytes("a.doc", DOC)
    assert source.text.split("\n\n") == [
        *(
            "Results",
            "Pay within 45 days.",
            "Shown text.",
            "The fee is 500 won.",
            "Dose 5 μg, ≥ 10⁶ cells, CO₂.",
        ),
        "Total 4,200 units, ☒ approved ☐ refused High",
        *(
            "제3조 목적",
            "3.1 First",
            "가. 하나",
            "나. 둘",
            "(i) deep",
            "Between.",
            "3.2 Second",
            "제4조 정의",
            "Bullet",
        ),
        "Region | Sales | Sales\nNorth | 1 | 2\nNorth |  | 4\nSouth | 5 | 6",
        *("Anchor.", "Boxed 77 words.", "Commented.", "The end.[1]", "[1] Note 55.", "Running head"),
    ]
    assert left_out(source) == {"pictures", "comments", "hidden_parts", "struck_text"}
    assert place_of(source, source.text.index("Pay")) == 'paragraph 2, under "Results"'


def test_a_chart_in_a_doc_becomes_a_table():
    source = read_bytes("a.doc", CHART)
    assert source.text.endswith("| 수출\n2022 | 12\n2023 | 30\n\nAfter.")
    assert not source.left_out


def embedded(workbook):
    file = SimpleNamespace(
        exists=lambda path: path[-1] == "Workbook", openstream=lambda _: io.BytesIO(workbook)
    )
    tree, layout = trees.new_tree(), Layout()
    add_object(trees.add(tree, "div"), file, 1)
    markup.write(layout, tree)
    return layout.source()


def test_of_a_workbook_in_a_doc_the_sheet_that_shows_is_read():
    source = embedded(olefile.OleFileIO(XLS).openstream("Workbook").read())
    assert "North | 12.5% | 2020-03-01" in source.text
    assert "last" not in source.text


def test_a_damaged_workbook_in_a_doc_is_named():
    assert left_out(embedded(b"\x09\x08 broken")) == {"embedded_files"}


def test_a_doc_whose_deletions_are_noted_by_a_fast_save_is_refused():
    piece = DOC.index(b"\x02\x10\0\0\0\0\0\0\0") + 19  # where the text's one piece names its changes
    with pytest.raises(InputError, match=r"tracked deletions.*save it as \.docx"):
        read_bytes("a.doc", DOC[:piece] + b"\x82\x01" + DOC[piece + 2 :])


def test_an_xls_reads_as_excel_shows_it():
    source = read_bytes("a.xls", XLS)
    assert (
        "Region | Share | Date | Sum | Note\nNorth | 12.5% | 2020-03-01 | 1,234,568원 |\n"
        "North | 12.0% | 2021-04-05 06:07:00 | 2,469,136원 | 45 days 10⁶\nSouth |  | TRUE | (5) | 5 μg"
    ) in source.text
    assert [place_of(source, source.text.index(word)) for word in ("South", "last")] == [
        "sheet 1, row 7",
        "sheet 3, row 1",
    ]
    assert left_out(source) == {"comments", "hidden_parts", "struck_text"}
    assert "Category | Series 1\n1 | 12.5%\n2 | 12.0%" in source.text
    assert claims_from_file("a.xls", XLS, "Region").claims[:2] == ["North", "South"]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"Pay {\strike 90}{\striked1 60}{\v 7}\deleted 30\deleted0 45.", "Pay 45."),
        (r"One {\deleted gone\par}sentence.\par Two.", "One sentence.\n\nTwo."),
        (
            r"5 {\f1 m}g, 10{\super 6}, \'80 5, {\f2\'b0\'a1}\u45208?\uc2\u45796\'b4\'d9",
            "5 μg, 10⁶, € 5, 가나다",
        ),
        (r"\u-10179?\u-8704? \{a\} \\", "😀 {a} \\"),
        (r"{\listtext 4.2\tab}Term\par{\listtext\f1\'b7\tab}Point", "4.2 Term\n\nPoint"),
        (
            r'{\field{\*\fldinst REF a}{\fldrslt 4,200}} {\field{\*\fldinst SYMBOL 179 \\f "Symbol"}}',
            "4,200 ≥",
        ),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres1}}}{\fldrslt}} Yes", "☒ Yes"),
        (r"It{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Box.}}{\shprslt Box.}} rose.", "It rose.\n\nBox."),
        (
            r"Up{\super\chftn}{\footnote\chftn  By 5.}.{\*\annotation No.}{\info{\title T}}",
            "Up[1].\n\n[1] By 5.",
        ),
        (r"{\header Draft {\field{\*\fldinst PAGE}{\fldrslt 1}}}{\headerf Off}Text", "Text\n\nDraft"),
        (r"{\pict\bin3 }}}}Text", "Text"),
        (
            r"\trowd\cellx900\cellx2700\intbl\cell Sales\cell\row"
            r"\trowd\clvmgf\cellx900\cellx1800\cellx2700 North\cell 1\cell 2\cell\row"
            r"\trowd\clvmrg\cellx900\cellx1800\cellx2700\cell\cell 4\cell\row\pard End",
            "| Sales | Sales\nNorth | 1 | 2\nNorth |  | 4\n\nEnd",
        ),
    ],
)
def test_rtf_reads_as_word_shows_it(body, text):
    assert read_bytes("a.rtf", rtf(body)).text == text


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            '<text:p>5 <text:span text:style-name="T1">9</text:span><text:span text:style-name="T2">8</text:span>'
            '<text:span text:style-name="T3">m</text:span>g<text:s/>10<text:span text:style-name="T4">6</text:span>'
            "<office:annotation><text:p>No.</text:p></office:annotation></text:p>",
            "5 μg 10⁶",
        ),
        (
            '<text:tracked-changes><text:changed-region text:id="c"><text:deletion><text:p>7</text:p></text:deletion>'
            '</text:changed-region></text:tracked-changes><text:p><text:change-start text:change-id="c"/>7'
            '<text:change-end text:change-id="c"/>500</text:p>',
            "500",
        ),
        (
            '<text:list text:style-name="L"><text:list-item><text:p>A</text:p></text:list-item></text:list>'
            '<text:list text:style-name="L" text:continue-numbering="true"><text:list-item><text:list>'
            "<text:list-item><text:p>B</text:p></text:list-item></text:list></text:list-item>"
            "<text:list-item><text:p>C</text:p></text:list-item></text:list>",
            "3. A\n\n3.a B\n\n4. C",
        ),
        (
            "<text:p>It<draw:frame><draw:text-box><text:p>Box.</text:p></draw:text-box></draw:frame> rose<text:note>"
            "<text:note-citation>1</text:note-citation><text:note-body><text:p>By 5.</text:p></text:note-body>"
            "</text:note>.</text:p>",
            "It rose[1].\n\nBox.\n\n[1] By 5.",
        ),
        (MERGED, "North | 1 | 1\nNorth |  | 4"),
    ],
)
def test_odt_reads_as_it_is_shown(body, text):
    assert read_bytes("a.odt", open_document("text", body)).text == text


def test_an_opendocument_spreadsheet_and_presentation():
    hidden = MERGED.replace('table:name="Sales"', 'table:name="Old" table:style-name="Hid"')
    book = read_bytes("a.ods", open_document("spreadsheet", MERGED + hidden))
    assert (book.text, left_out(book)) == ("Sales\nNorth | 1 | 1\nNorth |  | 4", {"hidden_parts"})
    slide = (
        "<draw:page><draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame></draw:page>"
    )
    deck = read_bytes("a.odp", open_document("presentation", slide.format("One") + slide.format("Two")))
    assert (deck.text, place_of(deck, deck.text.index("Two"))) == ("One\n\nTwo", "slide 2")


def test_an_epub_is_read_in_its_own_order_and_by_its_style_sheet():
    chapters = {
        "z": '<h1>One</h1><p><a id="x"/>In <span class="out">90</span>45 days.</p>',
        "a": "<p>Two</p>",
    }
    source = read_bytes("a.epub", epub(chapters, **{"book/a.css": ".out {text-decoration: line-through}"}))
    assert (source.title, source.text) == ("A book", "One\n\nIn 45 days.\n\nTwo")


XML_WORKBOOK = """<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="{0}" xmlns:ss="{0}"><Styles><Style ss:ID="p"><NumberFormat ss:Format="0%"/></Style></Styles>
<Worksheet ss:Name="A"><Table><Row><Cell><Data ss:Type="String">서울</Data></Cell>
<Cell ss:StyleID="p"><Data ss:Type="Number">0.12</Data></Cell></Row></Table></Worksheet></Workbook>"""
PAGE = "<table><tr><td>서울</td><td>12%</td></tr></table>"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("page.xls", f"<meta charset=euc-kr>{PAGE}".encode("cp949")),
        ("tabs.xls", "서울\t12%\n".encode("utf-16")),
        ("xml.xls", XML_WORKBOOK.format("urn:schemas-microsoft-com:office:spreadsheet").encode()),
        ("page.doc", f"<html><body>{PAGE}".encode("utf-16")),
        (
            "archive.doc",
            b"MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n"
            + f"--b\nContent-Type: text/html\n\n{PAGE}\n--b--".encode(),
        ),
        ("rich.doc", rtf(r"\trowd\cellx900\cellx1800\intbl\u49436?\u50872?\cell 12%\cell\row")),
        ("new.doc", docx_bytes([[["서울", "12%"]]])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_under_an_office_name_is_read_as_what_it_is(name, data):
    assert read_bytes(name, data).text.endswith("서울 | 12%")


def repeated(times):
    return MERGED.replace("<table:table-row>", f'<table:table-row table:number-rows-repeated="{times}">')


REFUSALS = {
    "cut.doc": (DOC[:9_000], "damaged"),
    "cut.xls": (XLS[:5_000], "damaged"),
    "cut.rtf": (rtf("It did {not")[:-1], "damaged"),
    "deep.rtf": (rtf("{" * 5_000 + "a" + "}" * 5_000), "damaged"),
    "locked.odt": (open_document("text", "", **{"META-INF/manifest.xml": "<encryption-data/>"}), "password"),
    "locked.epub": (
        epub({"a": "Text"}, **{"META-INF/encryption.xml": '<a><CipherReference URI="book/a.xhtml"/></a>'}),
        "locked",
    ),
    "repeats.ods": (open_document("spreadsheet", repeated(10**9)), "limit of 5,000,000"),
    "repeats.odt": (open_document("text", repeated(10**9)), "limit of 5,000,000"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_the_cause(name):
    data, cause = REFUSALS[name]
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read_bytes(name, data)


def test_a_cell_of_an_ods_is_imported_exactly_as_it_was_typed():
    typed = '<text:p><text:s text:c="2"/>a<text:tab/>b</text:p><text:p/><text:p>c</text:p><text:p/>'
    rows = "".join(
        f"<table:table-row><table:table-cell>{cell}</table:table-cell></table:table-row>"
        for cell in ("<text:p>source</text:p>", typed)
    )
    data = open_document("spreadsheet", f"<table:table>{rows}</table:table>")
    assert list(table_rows("a.ods", data, {"source": []}, ["source"])) == [(2, {"source": "  a\tb\n\nc\n"})]
