import io

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from tests.sample_files import chart_slide, link, saved, with_parts, zip_parts
from xval.core.source import LeftOut, Omission
from xval.documents.readers import word

LINKS = "word/_rels/document.xml.rels"
NAMESPACES = (
    nsdecls("w", "r", "w14", "a", "c", "dgm", "m")
    + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(runs)}</w:p>"


def field(instruction, result=None, form=""):
    def mark(kind, inner=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'

    shown = "" if result is None else mark("separate") + run(result)
    begin = mark("begin", form and f"<w:ffData>{form}</w:ffData>")
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{shown}{mark('end')}"


def control(settings, content):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def cell(text, settings=""):
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{paragraph(run(text))}</w:tc>"


def table(*rows):
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"


def made(*blocks, document=None):
    document = document or docx.Document()
    document.element.body[:0] = list(parse_xml(f"<w:body {NAMESPACES}>{''.join(blocks)}</w:body>"))
    return saved(document)


BOX = '<w14:checkbox><w14:checked w14:val="{}"/></w14:checkbox>'
CHOICES = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="red"/><w:listEntry w:val="blue"/></w:ddList>'


@pytest.mark.parametrize(
    ("runs", "shown"),
    [
        (f'<w:fldSimple w:instr="DOCPROPERTY Fee">{run("450")}</w:fldSimple>', "450"),
        (field("MERGEFIELD Fee", "450"), "450"),
        (field("FORMTEXT", "25,000", "<w:textInput/>"), "25,000"),
        (field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), "☒"),
        (field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="0"/></w:checkBox>'), "☐"),
        (field("FORMDROPDOWN", form=CHOICES), "blue"),
        (field(r'SYMBOL 109 \f "Symbol" \s 10'), "μ"),
        (field("LISTNUM LegalDefault"), "[?]"),
        (field('XE "an index entry"'), ""),
        (control(BOX.format(1), run("☐")), "☒"),
        (control(BOX.format(0), '<w:r><w:sym w:font="Wingdings" w:char="F0A8"/></w:r>'), "☐"),
        (control("<w:showingPlcHdr/>", run("Click or tap here to enter text.")), ""),
        (control("<w:date/>", run("3 May")), "3 May"),
        (run("m", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>') + run("g"), "μg"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B3"/><w:t>5</w:t></w:r>', "≥5"),
        (run("10") + run("6", '<w:position w:val="8"/><w:sz w:val="16"/>'), "10⁶"),
        (run("þ", '<w:rFonts w:ascii="Wingdings"/>'), "☑"),
        (run("90", "<w:dstrike/>") + run("45", '<w:strike w:val="0"/>'), "45"),
        (run("90", '<w:rStyle w:val="Withdrawn"/>') + run("45"), "45"),
        ("<m:oMath><m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f></m:oMath>", "1/2"),
    ],
)
def test_a_sentence_reads_as_word_shows_it(runs, shown):
    document = docx.Document()
    document.styles.add_style("Withdrawn", 2).font.strike = True
    assert (
        word.read(made(paragraph(run("It is ["), runs, run("].")), document=document)).text
        == f"It is [{shown}]."
    )


def test_a_field_left_open_hides_no_later_paragraph():
    unclosed = '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
    assert word.read(made(paragraph(run("One."), unclosed), paragraph(run("Two.")))).text == "One.\n\nTwo."


def test_empty_and_struck_paragraphs_take_a_number_and_deleted_ones_do_not():
    numbered = '<w:pStyle w:val="ListNumber"/>'
    deleted = paragraph(f"<w:del>{run('gone')}</w:del>", settings=f"{numbered}<w:rPr><w:del/></w:rPr>")
    contents = (run("first"), "", run("void", "<w:strike/>"))
    before = [paragraph(content, settings=numbered) for content in contents]
    data = made(*before, deleted, paragraph(run("last"), settings=numbered))
    assert word.read(data).text == "1. first\n\n4. last"


def test_cells_stay_under_their_headings():
    merged, span = '<w:vMerge w:val="restart"/>', '<w:gridSpan w:val="2"/>'
    data = made(
        table(
            '<w:trPr><w:gridBefore w:val="1"/></w:trPr>' + cell("Sales", span),
            cell("") + cell("2023") + cell("2024"),
            cell("North", merged) + cell("5") + cell(""),
            cell("", "<w:vMerge/>") + cell("a|b") + control("", cell("7")),
            "<w:trPr><w:del/></w:trPr>" + cell("West") + cell("1") + cell("2"),
        )
    )
    assert word.read(data).text == "| Sales | Sales\n| 2023 | 2024\nNorth | 5 |\nNorth | a｜b | 7"


def test_a_text_box_with_a_copy_for_older_programs_is_read_once():
    box = f"<w:txbxContent>{paragraph(run('Provisional.'))}</w:txbxContent>"
    both = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    data = made(
        paragraph(run("It "), f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>", run("rose."))
    )
    assert word.read(data).text == "It rose.\n\nProvisional."


def test_a_chart_becomes_a_table():
    deck = pptx.Presentation()
    chart_slide(deck, ["2022", "2023"], {"Exports": (None, 30)})
    chart = next(xml for name, xml in zip_parts(saved(deck)).items() if name.startswith("ppt/charts/chart"))
    data = made(paragraph('<w:r><w:drawing><c:chart r:id="c"/></w:drawing></w:r>'))
    data = with_parts(data, {"word/chart.xml": chart, LINKS: link("c", "chart", "chart.xml")})
    assert word.read(data).text == "| Exports\n2022 |\n2023 | 30"


def test_a_diagram_is_read_in_its_own_order():
    points = "".join(
        f'<dgm:pt modelId="{text}"><dgm:t><a:p><a:r><a:t>{text}</a:t></a:r></a:p></dgm:t></dgm:pt>'
        for text in ("Appeal", "Apply", "In writing")
    )
    order = (("top", "Appeal", 1), ("top", "Apply", 0), ("Apply", "In writing", 0))
    links = "".join(f'<dgm:cxn srcId="{above}" destId="{below}" srcOrd="{n}"/>' for above, below, n in order)
    data = with_parts(
        made(paragraph('<w:r><w:drawing><dgm:relIds r:dm="d"/></w:drawing></w:r>')),
        {
            "word/diagram.xml": f"<dgm:dataModel {NAMESPACES}>{points}{links}</dgm:dataModel>",
            LINKS: link("d", "diagramData", "diagram.xml"),
        },
    )
    assert word.read(data).text.split("\n\n") == ["Apply", "In writing", "Appeal"]


def test_headers_are_read_once_and_without_page_numbers():
    document = docx.Document()
    section = document.sections[0]
    section.header.paragraphs[0].text = "Figures are unaudited."
    section.first_page_header.paragraphs[0].text = "Switched off."
    section.footer._element.append(parse_xml(f"<w:p {NAMESPACES}>{run('Page ')}{field('PAGE', '7')}</w:p>"))
    document.add_paragraph("It rose.")
    later = document.add_section().header
    later.is_linked_to_previous = False
    later.paragraphs[0].text = "Figures are unaudited."
    assert word.read(saved(document)).text == "It rose.\n\nFigures are unaudited."


def test_what_is_left_out_is_named():
    document, picture = docx.Document(), io.BytesIO()
    Image.new("L", (8, 8)).save(picture, "PNG")
    document.add_picture(picture)
    words = document.add_paragraph("It rose.")
    document.add_comment(words.runs[0], "Really?")
    for piece in ("not ", "at all"):
        words.add_run(piece).font.strike = True
    assert word.read(saved(document)).left_out == tuple(
        Omission(kind, 1) for kind in (LeftOut.PICTURES, LeftOut.COMMENTS, LeftOut.STRUCK_TEXT)
    )


def test_the_tree_keeps_links_and_notes():
    linked = field(r'HYPERLINK \t "_blank" "https://example.org/a" \l "part"', "rose")
    note = f'<w:footnotes {NAMESPACES}><w:footnote w:id="4">{paragraph(run("Unaudited."))}</w:footnote></w:footnotes>'
    data = with_parts(
        made(paragraph(run("It "), linked, '<w:r><w:footnoteReference w:id="4"/></w:r>')),
        {"word/footnotes.xml": note, LINKS: link("n", "footnotes", "footnotes.xml")},
    )
    assert word.tree(data).xpath(".//a/@href | aside/@id") == [
        "https://example.org/a#part",
        "#footnote-4",
        "footnote-4",
    ]
    assert word.read(data).text == "It rose[1]\n\n[1] Unaudited."
