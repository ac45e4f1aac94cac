"""Drafts from files and from the clipboard keep their words and their citations."""

import random

import lxml.html
import pytest

import xval
from tests.sample_files import docx_bytes, drawn_pdf, hwpx_bytes
from tests.stories import Block, Said, as_html, as_markdown, as_word
from tests.support import TRUE
from tests.word_files import comment, commented, paragraph, word_file
from xval.core.drafts import draft_sentences, prose_of
from xval.documents.drafts import writing
from xval.documents.drafts.pages import clipboard_as_markdown, page_as_markdown
from xval.documents.drafts.reading import pasted_as_markdown, read_draft

A, B = "https://a.org/x?p=1&q=2", "https://b.org/y_(z)"
FORMATS = {"story.md": as_markdown, "story.docx": as_word, "story.html": as_html}


def cited(markdown):
    return [
        (s.claim.text, *(c.label for c in s.citations if not c.remark)) for s in draft_sentences(markdown)
    ]


def assert_read_alike(story, expected):
    drafts = [read_draft(name, write(story)).text for name, write in FORMATS.items()]
    assert list(map(cited, drafts)) == [expected] * len(FORMATS)
    assert len({tuple(sentence.claim for sentence in draft_sentences(draft)) for draft in drafts}) == 1


def test_one_story_reads_alike_as_markdown_word_and_html_in_english_and_korean():
    story = [
        Block("h1", [Said("Bridge news")]),
        Block(
            "p",
            [Said("It ", "opened", " in 1998.", A), Said("Tolls fell.", note="Annual Report 2023, p. 4.")],
        ),
        Block(
            "p",
            [Said("다리는 ", "1998년", "에 열렸다.", B), Said("통행료는 없다.", note="부가세는 제외했다.")],
        ),
        Block("li", [Said("Paint cost ", "40", " pounds", A)]),
        Block("li", [Said("철근은 90원", note="국토교통부, 「교량 현황」, 2023.")]),
    ]
    expected = [
        ("Bridge news",),
        ("It opened in 1998.", A),
        ("Tolls fell.", "Annual Report 2023, p. 4."),
        ("다리는 1998년에 열렸다.", B),
        ("통행료는 없다.",),
        ("Paint cost 40 pounds", A),
        ("철근은 90원", "국토교통부, 「교량 현황」, 2023."),
        ("부가세는 제외했다.",),
    ]
    assert_read_alike(story, expected)


@pytest.mark.parametrize("seed", range(2))
def test_any_story_reads_alike(seed):
    chance = random.Random(seed)
    odd = [
        "*very*",
        "2*3",
        "_x_",
        "[sic]",
        "<b>",
        "A&amp;B",
        "`a`",
        "~~old~~",
        "$5",
        "3~5년",
        "[a](b.pdf)",
        "다리",
    ]

    def said(number):
        start, end = chance.choice([("The bridge ", " stood."), ("교량은 ", " 남았다.")])
        url, note = chance.choice(["", A, B]), chance.choice(["", "", f"Gazette, p. {number}."])
        return Said(start, " ".join(chance.sample(odd, 2)), end, url, note)

    story = [
        Block(chance.choice(["p", "li"]), list(map(said, range(chance.randint(1, 3))))) for _ in range(40)
    ]
    sentences = [each for block in story for each in block.sentences]
    assert_read_alike(story, [(each.words, *filter(None, [each.url, each.note])) for each in sentences])


@pytest.mark.parametrize("seed", range(5))
def test_converted_words_never_turn_into_markup(seed):
    chance = random.Random(seed)
    bits = [
        *"*_~`\\[]()<>!&#;:^ -+=|",
        "**",
        "a",
        "word",
        "&lt;",
        "<b>",
        "</b>",
        "<!--",
        "-->",
        "x.pdf",
        "다",
    ]
    for _ in range(200):
        root = lxml.html.fromstring(
            "<div><p><span></span><a href='https://a.org'></a><span></span></p></div>"
        )
        for element in root[0]:
            element.text = "".join(chance.choices(bits, k=6))
        root[0][0].text, root[0][1].text = f"So {root[0][0].text}", f"{root[0][1].text} it goes"
        assert prose_of(writing.as_markdown(root)).split() == root.text_content().split()


def test_a_writers_comment_cites_only_if_it_names_a_source():
    comments = [f"From {A}", "minutes.pdf, page 2", "Is this right?", "Tighten this --> please"]
    story = [Block("p", [Said(f"It fell {n} times.", comment=words) for n, words in enumerate(comments)])]
    assert cited(read_draft("story.docx", as_word(story)).text) == [
        ("It fell 0 times.", A),
        ("It fell 1 times.", "minutes.pdf, page 2"),
        ("It fell 2 times.",),
        ("It fell 3 times.",),
    ]


def test_a_comment_over_several_sentences_cites_each():
    words = paragraph("It rained", commented(". It fell. Tolls rose. It", 1), " stood. It froze.")
    data = word_file(words, comments=comment(1, f"From {A}"))
    assert cited(read_draft("story.docx", data).text) == [
        ("It rained.",),
        ("It fell.", A),
        ("Tolls rose.", A),
        ("It stood.", A),
        ("It froze.",),
    ]


def test_typed_marks_and_tables_are_kept_from_word():
    blocks = ["It fell [1].", [["Year", "Tolls"], ["2020", "5 | 6"]], "> 50% left.", "References", f"[1] {A}"]
    assert cited(read_draft("story.docx", docx_bytes(blocks)).text) == [
        ("It fell.", A),
        ("Year | Tolls",),
        ("2020 | 5 | 6",),
        ("> 50% left.",),
    ]


def test_a_hangul_footnote_is_a_citation():
    def paragraph(words, more=""):
        return f"<hp:p><hp:run><hp:t>{words}</hp:t>{more}</hp:run></hp:p>"

    words = f"<hp:subList>{paragraph('교량 백서, 2023')}</hp:subList>"
    note = f'<hp:ctrl><hp:footNote number="1">{words}</hp:footNote></hp:ctrl>'
    draft = read_draft("story.hwpx", hwpx_bytes(["통행료는 없다."], paragraph("다리가 열렸다.", note)))
    assert cited(draft.text) == [("통행료는 없다.",), ("다리가 열렸다.", "교량 백서, 2023")]


def draw_with_marks(canvas, pieces):
    text = canvas.beginText(72, 700)
    for words, raised in pieces:
        text.setFont("Helvetica", 12)
        text.textOut(words)
        text.setFont("Helvetica", 8)
        text.setRise(4)
        text.textOut(raised)
        text.setRise(0)
    canvas.drawText(text)


def test_a_pdfs_links_and_footnotes_are_citations():
    def draw(canvas):
        draw_with_marks(
            canvas, [("The bridge fell.", "1)"), (" It held 10", "6"), (" tons. Tolls rose.", "")]
        )
        canvas.drawString(72, 660, "The bridge fell again.")
        canvas.linkURL(A, (96, 657, 130, 670))
        canvas.setFont("Helvetica", 9)
        canvas.drawString(72, 90, "1) Annual Report 2023, p. 4.")

    assert cited(read_draft("story.pdf", drawn_pdf(draw)).text) == [
        ("The bridge fell.", "Annual Report 2023, p. 4."),
        ("It held 10⁶ tons.",),
        ("Tolls rose.",),
        ("The bridge fell again.", A),
    ]


def test_a_pdfs_marks_are_found_after_a_figure_and_side_by_side():
    def draw(canvas):
        draw_with_marks(canvas, [("Buses rose to 450", "1"), (". It has 9 m", "2"), (". Tolls fell.", "23")])
        canvas.setFont("Helvetica", 12)
        for number in (1, 2, 3):
            canvas.drawString(72, 120 - 15 * number, f"{number} https://a.org/{number}")

    assert cited(read_draft("story.pdf", drawn_pdf(draw)).text) == [
        ("Buses rose to 450.", "https://a.org/1"),
        ("It has 9 m².",),
        ("Tolls fell.", "https://a.org/2", "https://a.org/3"),
    ]


def test_rich_text_from_google_docs_keeps_its_links_and_loses_its_spans():
    redirect = "https://www.google.com/url?q=https://a.org/x?p%3D1%26q%3D2&amp;sa=D&amp;usg=1"
    clipboard = f"""<meta charset="utf-8"><b style="font-weight:normal" id="docs-internal-guid-1">
        <h2><span>Tolls</span></h2>
        <p><span>They </span><a href="{redirect}"><span>rose </span></a><a href="{redirect}"><span>to</span></a>
        <span style="text-decoration:line-through">90</span>
        <span>10</span><span style="vertical-align:super">3</span>.</p>
        <ol><li><p><span>Paint</span></p></li><li><p><span>Steel</span></p></li></ol></b>"""
    assert pasted_as_markdown(clipboard) == f"## Tolls\n\nThey [rose to]({A}) 10³.\n\n1. Paint\n2. Steel"


def test_notes_copied_from_a_browser_are_found_under_the_pages_own_address():
    page = "https://wiki.org/Bridge"
    clipboard = f"""<p>It fell.<sup id="cite_ref-1"><a href="{page}#cite_note-1"><span>[</span>1]</a></sup></p>
        <h2>References</h2><ol><li id="cite_note-1"><a href="{page}#cite_ref-1">^</a> <a href="{B}">Gazette</a></ol>"""
    assert cited(clipboard_as_markdown(clipboard)) == [("It fell.", B)]


def test_a_fetched_pages_links_are_relative_to_it_and_its_menu_is_left_out():
    page = """<nav><a href="/">Home</a></nav><article><p>The bridge <a href="../b">fell</a> in the night, as
        <a href="/news/a#more">told below</a>.<sup><a href="#fn1">1</a></sup></p></article>
        <footer><p id="fn1"><a href="//b.org/">b.org</a></p></footer>"""
    assert cited(page_as_markdown(page, "https://a.org/news/a")) == [
        ("The bridge fell in the night, as told below.", "https://a.org/b", "https://b.org/")
    ]


def test_a_draft_that_a_program_read_as_a_source_gets_its_citations_and_keeps_its_offsets(standin, tmp_path):
    story = [Block("h1", [Said("News")]), Block("p", [Said("", TRUE, "", A), Said("Tolls rose.")])]
    (tmp_path / "story.docx").write_bytes(as_word(story))
    draft = xval.read_source(tmp_path / "story.docx")
    claims = xval.check_draft(xval.Source(TRUE, url=A), draft).claims
    assert [draft.text[slice(*claim.draft_span)] for claim in claims] == ["News", TRUE, "Tolls rose."]
    assert [(cite.url, cite.source) for cite in claims[1].cites] == [(A, 0)]
