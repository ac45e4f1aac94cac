"""Queries as comments in the writer's own Word file, or in a new one."""

import io
import re
from itertools import groupby, pairwise

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import xval
from tests.sample_files import zip_bytes, zip_parts
from tests.support import (
    FALSE,
    SOURCE,
    TRUE,
    UNKNOWN,
    decide,
    edit,
    stored_bytes,
    version,
    view,
    workspace_of,
)
from tests.word_files import (
    BY_WRITER,
    NAMESPACE,
    RELATIONS,
    W,
    comment,
    commented,
    comments_in,
    disputing,
    paragraph,
    run,
    table,
    with_brackets,
    word_file,
)
from xval.core.errors import InputError
from xval.core.queries.placing import Remark, Remarks
from xval.core.source import Span
from xval.documents.isolation import keeping_processes
from xval.documents.writers.comments import with_comments
from xval.workflows.files import read_draft
from xval.workflows.reviewing import queries
from xval.workflows.upkeep.deleting import delete_sources

FIELD = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
BUSES = "The Harbour Bridge carries ⟦900⟧ buses a day."
# Each paragraph as it is written, and as it should read with its comments.
STORY = [
    (
        paragraph("Ferries took 9", run("00 people", "<w:b/>"), " across."),
        "Ferries took ⟦900⟧ people across.",
    ),
    (
        paragraph("See ", f'<w:hyperlink r:id="rId1">{run("the 900 pages")}</w:hyperlink>', " of it."),
        "See the ⟦900⟧ pages of it.",
    ),
    (
        paragraph(
            "Read ",
            FIELD("begin"),
            '<w:r><w:instrText>HYPERLINK "https://example.org/900"</w:instrText></w:r>',
            *(FIELD("separate"), "all 900 letters", FIELD("end")),
            " today.",
        ),
        "Read all ⟦900⟧ letters today.",
    ),
    (
        paragraph("It cost ", f'<w:ins w:id="3" {BY_WRITER}>{run("some 900 pounds")}</w:ins>', " then."),
        "It cost some ⟦900⟧ pounds then.",
    ),
    (
        paragraph(
            "Trams ran twice ",
            f'<w:del w:id="4" {BY_WRITER}><w:r><w:delText>900 or so </w:delText></w:r></w:del>',
            "daily in May.",
        ),
        "Trams ran ⟦twice daily⟧ in May.",
    ),
    (
        paragraph(
            run("Cars paid 900 francs. ", "<w:strike/>"), run("900 ", "<w:vanish/>"), "Cars paid 900 marks."
        ),
        "Cars paid 900 francs. 900 Cars paid ⟦900⟧ marks.",
    ),
    (table(["Kind", "Count"], ["Lorries", "900"]), "Kind\nCount\nLorries\n⟦900⟧"),
    (paragraph("이 다리는 하루에 칠백대를 나른다."), "이 다리는 하루에 ⟦칠백대⟧를 나른다."),
    (paragraph("Vans made 900 trips, twice daily."), "Vans made ⟦900⟧ trips, ⟦twice daily⟧."),
    (paragraph("Tolls ended.", '<w:r><w:footnoteReference w:id="2"/></w:r>'), "Tolls ended.⟦†⟧"),
    (
        paragraph(
            "A box stands here.",
            '<w:r><w:pict><v:shape type="#_x0000_t202" style="width:200pt;height:30pt"><v:textbox><w:txbxContent>'
            f"{paragraph('The box holds 900 nails.')}</w:txbxContent></v:textbox></v:shape></w:pict></w:r>",
        ),
        "A box stands here.⟦▢⟧",
    ),
    (
        paragraph(
            "Barges hold ", f'<w:fldSimple w:instr="DOCPROPERTY Load">{run("900 tons")}</w:fldSimple>', "."
        ),
        "Barges hold ⟦900⟧ tons.",
    ),
    (
        paragraph(
            "Tugs pull ",
            *(FIELD("begin"), "<w:r><w:instrText>REF load</w:instrText></w:r>", FIELD("separate")),
            *("all 900 tons", FIELD("end"), "."),
        ),
        "Tugs pull all ⟦900⟧ tons.",
    ),
    (
        paragraph(
            "Cranes lift ",
            f"<w:sdt><w:sdtPr><w:text/></w:sdtPr><w:sdtContent>{run('900 tons')}</w:sdtContent></w:sdt>",
            ".",
        ),
        "Cranes lift ⟦900⟧ tons.",
    ),
    (
        f"<w:sdt><w:sdtPr/><w:sdtContent>{paragraph('Docks take 900 ships.')}</w:sdtContent></w:sdt>"
        + paragraph("So it is."),
        "Docks take ⟦900⟧ ships.\nSo it is.",
    ),
    (paragraph("The ", commented("pier held 900", 7, 8), " boats."), "The pier held ⟦900⟧ boats."),
]
PARTS = {
    "comments": comment(7, "Is this right?") + comment(8, "It is."),
    "commentsExtended": '<w15:commentEx w15:paraId="00000007" w15:done="1"/>'
    '<w15:commentEx w15:paraId="00000008" w15:paraIdParent="00000007" w15:done="1"/>',
    "footnotes": f'<w:footnote w:id="2">{paragraph("The council had raised 900 pounds from them.")}</w:footnote>',
}


@pytest.fixture(autouse=True, scope="module")
def one_parser_process():
    with keeping_processes():
        yield


def checked(data, **options):
    return version(read_draft("story.docx", data), **options)


def with_queries(result, name="A"):
    return queries.commented(workspace_of(name), result.run_id)


def formatting(data):
    """Each stretch of text with all that is around it and its look, however it is cut into runs."""
    pieces = []
    for text in etree.fromstring(zip_parts(data)["word/document.xml"]).iter(
        f"{W}t", f"{W}delText", f"{W}instrText"
    ):
        around = [(each.tag, dict(each.attrib)) for each in text.iterancestors()]
        pieces.append(
            (repr([around, [each.tag for each in text.getparent().iterfind(f"{W}rPr/*")]]), text.text)
        )
    return [
        (how, "".join(words for _, words in same)) for how, same in groupby(pieces, lambda piece: piece[0])
    ]


def test_comments_stand_on_exactly_the_disputed_words_and_all_else_is_unchanged(standin):
    standin.judge = disputing("900", "twice daily", "칠백대")
    original = word_file(*(xml for xml, _ in STORY), **PARTS)
    data, unplaced = with_queries(checked(original))
    assert (with_brackets(data), unplaced) == ("\n".join(words for _, words in STORY).splitlines(), [])

    before, after = zip_parts(original), zip_parts(data)
    assert list(before) == list(after)
    assert {name for name in before if before[name] != after[name]} == {
        "word/document.xml",
        "word/comments.xml",
    }
    assert formatting(data) == formatting(original)
    assert "The council had raised 900 pounds from them." in str(comments_in(data))
    assert comments_in(original).items() <= comments_in(data).items()
    assert with_brackets(data, "Writer") == with_brackets(original, "Writer")
    body = etree.fromstring(after["word/document.xml"])
    assert not any(body.findall(f".//{W}{tag}//{W}commentReference") for tag in ("ins", "sdt", "fldSimple"))
    assert sorted(mark.get(f"{W}id") for mark in body.iter(f"{W}commentReference")) == sorted(
        comments_in(data)
    )


def test_of_a_sentence_that_stands_twice_the_right_one_is_commented_after_an_edit(standin):
    twice = "It carries 900 buses."
    first = checked(word_file(paragraph(f"{TRUE} {twice}"), paragraph(f"Oakley Ferry came next. {twice}")))
    second = edit("A", first, f"Marlow Town is small. {TRUE} {twice}\n\nOakley Ferry came next. {twice}")
    for claim in second.claims[:-1]:
        decide("A", claim, "supported", on=second)
    decide("A", second.claims[-1], "contradicted", on=second, disputed=[Span(11, 14)])
    assert with_brackets(with_queries(second).data) == [
        f"{TRUE} {twice}",
        "Oakley Ferry came next. It carries ⟦900⟧ buses.",
    ]


def test_after_edits_what_still_stands_is_commented_and_the_rest_is_at_the_top(standin):
    standin.judge = disputing("900", "700", "800")
    first = checked(
        word_file(paragraph(TRUE), paragraph(FALSE), paragraph("Oakley Ferry has 600 seats in all."))
    )
    reworded = FALSE.replace("a day", "each day")
    second = edit(
        "A", first, f"{TRUE}\n\n{reworded}\n\nOakley Ferry has 700 seats in all.\n\nMarlow Town has 800 inns."
    )
    data, unplaced = with_queries(second)
    assert (with_brackets(data), unplaced) == (
        [f"⟦⟧⟦⟧{TRUE}", BUSES, "Oakley Ferry has 600 seats in all."],
        [2, 3],
    )
    one, two, three = (words for _, words in comments_in(data).values())
    assert reworded in one and "not in this file" not in one
    assert "not in this file" in two and "700 seats" in two and "800 inns" in three
    workspace, shown = workspace_of("A"), view(second)
    assert queries.own_file(workspace, shown, queries.queries_of(workspace, shown)) == (1, [2, 3])


def test_a_file_that_comes_back_is_the_same_draft_and_no_comment_is_doubled(standin):
    source = xval.Source(SOURCE, name="report.pdf", url="https://example.org/report.pdf")
    first = checked(word_file(paragraph(FALSE), paragraph(UNKNOWN)), source=source)
    once = with_queries(first).data
    assert with_brackets(once) == [BUSES, f"⟦{UNKNOWN}⟧"] and "example.org" in str(comments_in(once))

    again = checked(once, source=source)
    assert (again.run_id, again.citations) == (first.run_id, [])
    twice = with_queries(again).data
    assert (with_brackets(twice), list(comments_in(twice).values())) == (
        with_brackets(once),
        list(comments_in(once).values()),
    )
    decide("A", again.claims[1], "supported")
    assert with_brackets(with_queries(again).data) == [BUSES, UNKNOWN]


def test_a_query_that_the_writer_replied_to_or_typed_in_stays(standin):
    threads = '<w15:commentEx w15:paraId="000000AA"/><w15:commentEx w15:paraId="00000063" w15:paraIdParent="000000AA"/>'
    first = checked(word_file(paragraph(UNKNOWN), paragraph(FALSE), comments="", commentsExtended=threads))
    parts = zip_parts(with_queries(first).data)
    one, two, rest = parts["word/comments.xml"].decode().split("</w:comment>")
    one, two = (
        one.replace("come from?", "come from? The mayor."),
        two.replace("<w:p>", '<w:p w14:paraId="000000AA">', 1),
    )
    parts["word/comments.xml"] = "</w:comment>".join([one, two, comment(99, "I counted them.") + rest])
    returned = checked(zip_bytes(parts))
    decide("A", returned.claims[0], "supported")

    data = with_queries(returned).data
    typed_in, replied_to, reply = (words for _, words in comments_in(data).values())
    assert "The mayor." in typed_in and replied_to.startswith("Query 1:") and reply == "I counted them."
    assert with_brackets(data) == [f"⟦{UNKNOWN}⟧", BUSES]
    assert zip_parts(data)["word/commentsExtended.xml"] == parts["word/commentsExtended.xml"]


def test_without_queries_the_file_comes_back_as_it_was(standin):
    assert with_queries(checked(original := word_file(paragraph(TRUE)))).data == original


def test_the_file_is_as_confidential_as_its_check_and_is_deleted_with_it(local, home):
    result = checked(word_file(paragraph(FALSE)), confidential=True)
    with pytest.raises(InputError):
        with_queries(result, "Editor B")
    assert b"word/media/picture.bin" in stored_bytes(home)
    assert delete_sources(workspace_of(""), [xval.Source(SOURCE).hash])
    assert b"word/media/picture.bin" not in stored_bytes(home)


def test_a_later_file_of_another_kind_gets_a_new_word_file(standin):
    checked(word_file(paragraph(FALSE)))
    data = with_queries(version(read_draft("story.md", f"{TRUE}\n\n{FALSE}".encode()))).data
    assert "word/media/picture.bin" not in zip_parts(data) and with_brackets(data) == [TRUE, BUSES]


def test_a_new_file_keeps_headings_lists_tables_and_links_and_text_stays_text(standin):
    standin.judge = disputing("900")
    result = version(
        "# Bridge <w:p> & co\n\nIt has **900** [bolts](https://example.org/b), and the line\nwas wrapped.[^a]\n\n"
        "3. Third\x01\n4. Fourth\n   - Inner 900\n\n| Kind | Count |\n|---|---|\n| A \\| B | 900 |\n\n"
        "\\# of users rose.\n\n[^a]: https://example.org/note"
    )
    decide("A", result.claims[1], "contradicted", "Not </w:t> so\x00\x1b[0m.", disputed=[Span(7, 10)])
    data = with_queries(result).data
    assert with_brackets(data) == [
        *("Bridge <w:p> & co", "It has ⟦900⟧ bolts, and the line was wrapped.[1]"),
        *("Third\ufffd", "Fourth", "Inner ⟦900⟧", "Kind", "Count", "A | B", "⟦900⟧", ""),
        *("# of users rose.", "[1] https://example.org/note"),
    ]
    document = docx.Document(io.BytesIO(data))
    styles = ["Heading 1", "Normal", "List Number", "List Number", "List Bullet 2"]
    assert [each.style.name for each in document.paragraphs[:5]] == styles
    assert [(link.text, link.url) for link in document.paragraphs[1].hyperlinks] == [
        ("bolts", "https://example.org/b")
    ]
    assert "Not </w:t> so\ufffd\ufffd[0m." in next(iter(document.comments)).text
    assert "3. Third" in read_draft("again.docx", data).text


def test_a_new_file_that_comes_back_cites_what_the_draft_did(standin):
    result = version(
        f"{TRUE}[^opening] {FALSE}[1]\n\n[^opening]: https://example.org/a\n\n## References\n1. https://example.org/b"
    )
    again = xval.check_draft(SOURCE, read_draft("again.docx", with_queries(result).data))
    assert [(claim.claim, [cite.url for cite in claim.cites]) for claim in again.claims] == [
        (TRUE, ["https://example.org/a"]),
        (FALSE, ["https://example.org/b"]),
    ]


def test_a_list_of_claims_gets_a_word_file_too(standin):
    result = xval.check(SOURCE, ["# 2*3* is [no](https://example.org) markup.", FALSE])
    assert with_brackets(with_queries(result).data) == [f"⟦{result.claims[0].claim}⟧", BUSES]


def test_a_strict_file_with_its_parts_under_other_names_is_commented():
    strict = "http://purl.oclc.org/ooxml/officeDocument/relationships"
    parts = {
        name.replace("document.xml", "document2.xml"): xml.decode()
        .replace("document.xml", "document2.xml")
        .replace(NAMESPACE, "http://purl.oclc.org/ooxml/wordprocessingml/main")
        .replace(RELATIONS, strict)
        for name, xml in zip_parts(word_file(paragraph(FALSE))).items()
    }
    remarks = Remarks(FALSE, [Remark(1, FALSE, ["Why?"], Span(0, len(FALSE)))])
    data, unplaced = with_comments(zip_bytes(parts), remarks)
    after = zip_parts(data)
    assert not unplaced and NAMESPACE.encode() not in b"".join(after.values())
    assert f"{strict}/comments".encode() in after["word/_rels/document2.xml.rels"]


@settings(max_examples=60)
@given(st.data())
def test_any_words_are_found_however_the_text_is_cut_into_runs(data):
    words = data.draw(
        st.lists(st.sampled_from(["the", "900", "다리는", "é", "a&b", "𝒜x"]), min_size=1, max_size=9)
    )
    text = " ".join(words)
    cuts = sorted({0, len(text), *data.draw(st.lists(st.integers(0, len(text)), max_size=6))})
    original = word_file(paragraph(*(run(text[a:b], "<w:i/>" * (a % 2)) for a, b in pairwise(cuts))))
    spans = [Span(*word.span()) for word in re.finditer(r"\S+", text)]
    first, last = sorted(data.draw(st.sampled_from(spans)) for _ in range(2))
    remark = Remark(1, text, ["Why?"], Span(0, len(text)), [Span(first.start, last.end)])
    commented_file, _ = with_comments(original, Remarks(text, [remark]))
    assert with_brackets(commented_file) == [
        f"{text[: first.start]}⟦{text[first.start : last.end]}⟧{text[last.end :]}"
    ]
    assert formatting(commented_file) == formatting(original)
