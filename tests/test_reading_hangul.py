import struct

import pptx
from dochan.hwp.header import FileHeader

from tests.sample_files import chart_slide, hwp_record, hwpx_bytes, saved, with_parts, zip_parts
from xval.documents.layout import Layout
from xval.documents.readers import hangul, markup
from xval.documents.readers.hangul import hwp
from xval.documents.readers.hangul.body import Body
from xval.documents.readers.hangul.numbering import Numbering

HEADER = """<hh:head xmlns:hh="http://www.hancom.co.kr/hwpml/2011/head">
<hh:fontface lang="LATIN"><hh:font id="0" face="Symbol"/></hh:fontface>
<hh:charPr id="1"><hh:strikeout shape="SOLID"/></hh:charPr><hh:charPr id="2"><hh:fontRef latin="0"/></hh:charPr>
<hh:numbering id="2"><hh:paraHead level="1" start="3" numFormat="DIGIT">제^1조</hh:paraHead>
<hh:paraHead level="2" start="1" numFormat="HANGUL_SYLLABLE">^2.</hh:paraHead></hh:numbering>
<hh:paraPr id="1"><hh:heading type="NUMBER" idRef="2" level="0"/></hh:paraPr>
<hh:paraPr id="2"><hh:heading type="NUMBER" idRef="2" level="1"/></hh:paraPr></hh:head>"""


def run(text, shape=0, before=""):
    return f'<hp:run charPrIDRef="{shape}">{before}<hp:t>{text}</hp:t></hp:run>'


def paragraph(*runs, shape=0):
    return f'<hp:p paraPrIDRef="{shape}">{"".join(runs)}</hp:p>'


def cell(text, row, column, rows=1):
    place = f'<hp:cellAddr rowAddr="{row}" colAddr="{column}"/><hp:cellSpan rowSpan="{rows}" colSpan="1"/>'
    return f"<hp:tc><hp:subList>{paragraph(run(text))}</hp:subList>{place}</hp:tc>"


def text_of(*paragraphs, parts=None):
    data = with_parts(hwpx_bytes([], "".join(paragraphs)), {"Contents/header.xml": HEADER, **(parts or {})})
    return hangul.read(data).text


def test_paragraphs_are_numbered_and_an_empty_one_counts():
    items = (("목적", 1), ("하나", 2), ("둘", 2), ("", 1), ("벌칙", 1), ("셋", 2))
    text = text_of(*(paragraph(run(words), shape=shape) for words, shape in items))
    assert text.split("\n\n") == ["제3조 목적", "가. 하나", "나. 둘", "제5조 벌칙", "가. 셋"]


def test_a_sentence_reads_as_hangul_shows_it():
    box, bookmark = (
        '<hp:checkBtn caption="합격" value="CHECKED"/>',
        '<hp:ctrl><hp:bookmark name="x"/></hp:ctrl>',
    )
    number = '<hp:ctrl><hp:autoNum num="4" numType="TABLE"/></hp:ctrl>'
    runs = (
        run("표 ", 0, bookmark),
        run(": ", 0, number),
        run("90", 1),
        run("45 "),
        run("m", 2),
        run("g"),
        run("", 0, box),
    )
    assert text_of(paragraph(*runs)) == "표 4: 45 μg ☒ 합격"


def test_a_merged_label_is_repeated():
    rows = f"<hp:tr>{cell('서울', 0, 0, rows=2)}{cell('9', 0, 1)}</hp:tr><hp:tr>{cell('8', 1, 1)}</hp:tr>"
    assert (
        text_of(paragraph(run("", 0, f'<hp:tbl rowCnt="2" colCnt="2">{rows}</hp:tbl>')))
        == "서울 | 9\n서울 | 8"
    )


def test_a_chart_becomes_a_table_and_a_page_header_is_read():
    deck = pptx.Presentation()
    chart_slide(deck, ["2022", "2023"], {"수출": (None, 30)})
    chart = next(xml for name, xml in zip_parts(saved(deck)).items() if name.startswith("ppt/charts/chart"))
    header = f"<hp:ctrl><hp:header><hp:subList>{paragraph(run('잠정치'))}</hp:subList></hp:header></hp:ctrl>"
    body = paragraph(run("", 0, f'{header}<hp:chart chartIDRef="Chart/chart1.xml"/>'))
    assert text_of(body, parts={"Chart/chart1.xml": chart}) == "| 수출\n2022 |\n2023 | 30\n\n잠정치"


def test_a_master_page_is_read():
    names = 'xmlns:hp="http://www.hancom.co.kr/hwpml/2011/paragraph"'
    master = f"<masterPage {names}><hp:subList>{paragraph(run('3월 5일 엠바고'))}</hp:subList></masterPage>"
    body = paragraph(run("본문", 0, '<hp:secPr><hp:masterPage idRef="masterpage0"/></hp:secPr>'))
    assert text_of(body, parts={"Contents/masterpage0.xml": master}) == "본문\n\n3월 5일 엠바고"


def test_the_records_of_an_hwp_file_give_numbers_symbols_and_no_struck_text():
    def wide(text):
        return text.encode("utf-16-le")

    def named(text):
        return struct.pack("<H", len(text)) + wide(text)

    def character_shape(latin_font=0, flags=0):
        return hwp_record(21, 1, struct.pack("<7H28xiI22x", 0, latin_font, *[0] * 5, 1000, flags))

    levels = (struct.pack("<I8x", 8 << 5) + named("^1.")) * 7 + struct.pack("<H7I", 0, 2, *[1] * 6)
    definitions = [
        hwp_record(17, 0, struct.pack("<2I", 0, 1)),
        *(hwp_record(19, 1, b"\0" + named(font)) for font in ("바탕", "Arial", "Symbol")),
        *(character_shape(), character_shape(flags=1 << 18), character_shape(latin_font=1)),
        hwp_record(23, 1, levels),
        hwp_record(25, 1, struct.pack("<I26xH", 2 << 23, 1)),
    ]
    number = b"\x12\0onta" + bytes(8) + b"\x12\0"
    section = [
        hwp_record(66, 0, bytes(22)),
        hwp_record(67, 1, wide("9045 mg, 표 ") + number + wide("\r")),
        hwp_record(68, 1, struct.pack("<8I", 0, 1, 2, 0, 5, 2, 6, 0)),
        hwp_record(71, 1, b"onta" + struct.pack("<IH6x", 4, 12)),
    ]
    numbering, layout = Numbering(), Layout()
    document, _ = hwp.parse_streams(b"".join(definitions), [b"".join(section)], numbering, FileHeader())
    markup.write(layout, Body(numbering).tree(document, []))
    assert layout.text == "나. 45 μg, 표 12"


def test_the_master_pages_of_an_hwp_file_are_read_and_its_comments_are_not():
    def words(text, level):
        return hwp_record(66, level, bytes(22)) + hwp_record(67, level + 1, f"{text}\r".encode("utf-16-le"))

    def listed(text, level):
        return hwp_record(72, level, struct.pack("<I30x", 1)) + words(text, level)

    section = [words("본문", 0), hwp_record(71, 1, b"dces" + bytes(30)), listed("양쪽", 2)]
    section += [
        words("끝", 0),
        listed("마지막 쪽만", 1),
        words("뒤", 0),
        hwp_record(93, 1, bytes(4)),
        listed("메모", 1),
    ]
    numbering, layout = Numbering(), Layout()
    document, _ = hwp.parse_streams(b"", [b"".join(section)], numbering, FileHeader())
    markup.write(layout, Body(numbering).tree(document, []))
    assert layout.text.split("\n\n") == ["본문", "끝", "뒤", "양쪽", "마지막 쪽만"]
