import base64
from dataclasses import replace

import compressed_rtf
import pytest

import xval
from tests.mail_files import compound_file, eml_bytes, properties
from tests.sample_files import docx_bytes, pdf_bytes, zip_bytes
from tests.support import SOURCE, TRUE, workspace_of
from xval.core.errors import InputError
from xval.core.reading_notes import reading_notes
from xval.core.source import LeftOut, Omission
from xval.documents import reading
from xval.documents.reading import read_bytes
from xval.store import secrets
from xval.workflows.checking.validation import checked_sources
from xval.workflows.upkeep import library

TABLE = "<p>It is <s>90</s>45.</p><table><tr><td>City<td>Size<tr><td>Seoul<td>9</table>"


def body(source):
    return source.text.partition("\n\n")[2]


def test_who_wrote_to_whom_and_when_opens_the_text():
    source = read_bytes(
        "a.eml", eml_bytes("공장은 닫았다.", subject="공장 폐쇄에 관한 답변을 아래와 같이 길게 드립니다")
    )
    assert source.text == (
        "From: Press Office <press@example.com>\nTo: desk@example.org\nDate: 2024-03-05 09:30 +0900 (Tuesday)\n"
        "Subject: 공장 폐쇄에 관한 답변을 아래와 같이 길게 드립니다\n\n공장은 닫았다."
    )
    assert (source.title, source.date) == ("공장 폐쇄에 관한 답변을 아래와 같이 길게 드립니다", "2024-03-05")


def test_korean_as_older_programs_send_it():
    subject = "똠양 답변".encode("cp949")
    halves = b"\r\n ".join(
        b"=?ks_c_5601-1987?B?%s?=" % base64.b64encode(half) for half in (subject[:3], subject[3:])
    )
    mail = (
        "From: 홍보실 <a@example.com>\r\nSubject: Re: %s\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n"
        "--b\r\nContent-Type: text/plain; charset=euc-kr\r\n\r\n늘었다.\r\n"
        '--b\r\nContent-Type: text/plain; name="자료.txt"\r\n\r\n줄었다.\r\n--b--\r\n'
    ).encode("cp949")
    source = read_bytes("a.eml", mail % halves)
    assert (
        source.text
        == "From: 홍보실 <a@example.com>\nSubject: Re: 똠양 답변\nAttachments: 자료.txt\n\n늘었다."
    )
    assert [(each.name, each.text) for each in source.attachments] == [("자료.txt", "줄었다.")]


def test_the_html_body_is_preferred_and_keeps_its_tables():
    source = read_bytes("a.eml", eml_bytes("It is 9045.", html=TABLE))
    assert body(source) == "It is 45.\n\nCity | Size\nSeoul | 9"


def test_quoted_mail_is_marked_once_a_paragraph():
    plain = ">50% agreed.\n\n> Did it\n> close?\n>\n> > It may.\nNo."
    html = "<div>No.</div><blockquote type=cite><div>Did it close?</div><blockquote type=cite>It may."
    assert (
        body(read_bytes("a.eml", eml_bytes(plain))) == ">50% agreed.\n\n> Did it\nclose?\n\n>> It may.\n\nNo."
    )
    assert body(read_bytes("a.eml", eml_bytes("", html=html))) == "No.\n\n> Did it close?\n\n>> It may."


def test_flowed_lines_are_joined():
    mail = (
        "From: a@example.com\nContent-Type: text/plain; format=flowed; delsp=yes\n\nIt is 1 \n20 now.\nYes."
    )
    assert body(read_bytes("a.eml", mail.encode())) == "It is 120 now.\nYes."


def test_attachments_are_sources_and_unreadable_ones_are_named():
    forwarded = eml_bytes("The first mail.", [("깊은 자료.txt", b"Deep down.")])
    attached = [
        ("report.docx", docx_bytes(["It rose."])),
        ("locked.pdf", pdf_bytes(["Text"], password="secret")),
        ("first.eml", forwarded),
        ("all.zip", zip_bytes({"a.txt": "Text"})),
    ]
    source = read_bytes("a.eml", eml_bytes("See the files.", attached))
    assert [note.words for note in reading_notes(source)] == [
        "Not read: 2 attachments (locked.pdf, all.zip)."
    ]
    checked = checked_sources([replace(source, confidential=True)])
    assert [(each.name, each.confidential) for each in checked] == [
        (name, True) for name in ("a.eml", "report.docx", "first.eml", "깊은 자료.txt")
    ]


def test_an_attachment_keeps_its_details_and_is_confidential_with_its_mail():
    mail = read_bytes("a.eml", eml_bytes("See the file.", [("b.txt", b"It rose.")]))
    described = replace(mail.attachments[0], publisher="The city")
    _, attachment = checked_sources([replace(mail, confidential=True), described])
    assert (attachment.publisher, attachment.confidential) == ("The city", True)


MEMO = "Zebulon took the money in cash, and the auditor was not told of it."


def secret_labels(name):
    return {each.label for each in library.stored_sources(workspace_of(name)) if each.confidential}


@pytest.mark.usefixtures("local")
@pytest.mark.parametrize("way", ["picked", "pasted", "by the option"])
def test_a_later_mark_on_a_stored_mail_reaches_its_attachments(way, monkeypatch):
    inner = eml_bytes("See the memo.", [("memo.txt", MEMO.encode())], subject="Inner")
    mail = read_bytes("a.eml", eml_bytes(SOURCE, [("b.eml", inner)], subject="Outer"))
    monkeypatch.setenv("XVAL_USER", "Owner")
    xval.check(mail, [TRUE])
    stored = library.pick_source(workspace_of("Owner"), mail.hash)
    if way == "by the option":
        xval.check(stored, [TRUE], confidential=True)
    else:
        xval.check(
            replace(stored if way == "picked" else xval.Source(mail.text + "\n"), confidential=True), [TRUE]
        )
    assert secret_labels("Owner") >= {"Outer", "Inner", "memo.txt"}
    assert library.stored_sources(workspace_of("Editor B")) == []
    with workspace_of("Editor B").database.read() as db:
        assert not secrets.may_leave(db, [MEMO], [])


@pytest.mark.usefixtures("local")
def test_a_marked_mail_covers_attachments_that_come_later_but_not_a_colleagues_own_copy(monkeypatch):
    mail = read_bytes(
        "a.eml", eml_bytes(SOURCE, [("memo.txt", MEMO.encode()), ("public.txt", b"It rose by 5.")])
    )
    monkeypatch.setenv("XVAL_USER", "Colleague")
    xval.check(mail.attachments[1], ["It rose."])
    monkeypatch.setenv("XVAL_USER", "Owner")
    xval.check(xval.Source(mail.text, confidential=True), [TRUE])
    xval.check(mail, [TRUE])
    assert {"memo.txt", "public.txt"} & secret_labels("Owner") == {"memo.txt"}


def test_a_forwarded_message_is_a_source_of_its_own():
    mail = b"From: b@example.com\nContent-Type: multipart/mixed; boundary=o\n\n--o\nContent-Type: message/rfc822\n\n"
    (forwarded,) = read_bytes("a.eml", mail + eml_bytes("늘었다.", subject="답변") + b"\n--o--\n").attachments
    assert (forwarded.name, body(forwarded)) == ("답변.eml", "늘었다.")


def test_attachments_past_the_limit_are_named():
    attached = [(f"{number}.txt", b"It is %d." % number) for number in range(reading.MOST_ATTACHMENTS + 2)]
    source = read_bytes("a.eml", eml_bytes("Many.", attached))
    assert source.left_out == (Omission(LeftOut.ATTACHMENTS, 2, ("50.txt", "51.txt")),)


@pytest.mark.parametrize(
    ("mail", "cause"),
    [
        (eml_bytes("Text", [("a.txt", bytes(900))])[:-400], "cut off"),
        (b"From: a@example.com\nContent-Type: application/pkcs7-mime\n\nMIAG", "encrypted"),
        (b"Just words.", "not an e-mail"),
    ],
)
def test_refusals(mail, cause):
    with pytest.raises(InputError, match=cause):
        read_bytes("a.eml", mail)


def test_an_outlook_message_with_a_file_and_a_message_attached():
    inner = properties(24, {0x1A: "IPM.Note", 0x37: "First", 0x1000: "The first mail."})
    sent = {0x39: 133541154000000000, 0xC1A: "홍보실", 0xC1F: "/O=EXCHANGE", 0x5D01: "press@example.com"}
    message = properties(32, {0x37: "답변", 0x1000: "늘었다.", **sent}) | {
        "__recip_version1.0_#00000000": properties(8, {0xC15: 2, 0x3001: "Desk", 0x3003: "desk@example.org"}),
        "__attach_version1.0_#00000000": properties(8, {0x3707: "자료.csv", 0x3701: b"a,b\n1,2"}),
        "__attach_version1.0_#00000001": properties(8, {0x3001: "First", 0x3701: inner}),
        "__attach_version1.0_#00000002": properties(8, {0x3707: "in the cloud.docx"}),
    }
    source = read_bytes("a.msg", compound_file(message))
    assert source.text == (
        "From: 홍보실 <press@example.com>\nCc: Desk <desk@example.org>\nDate: 2024-03-05 12:30 +0000 (Tuesday)\n"
        "Subject: 답변\nAttachments: 자료.csv, First.eml, in the cloud.docx\n\n늘었다."
    )
    assert [(each.name, each.text) for each in source.attachments] == [
        ("자료.csv", "a | b\n1 | 2"),
        ("First.eml", "Subject: First\n\nThe first mail."),
    ]
    assert source.left_out == (Omission(LeftOut.ATTACHMENTS, 1, ("in the cloud.docx",)),)


@pytest.mark.parametrize(
    "rich",
    [
        {0x1013: TABLE.encode()},
        {
            0x1009: compressed_rtf.compress(
                rb"{\rtf1\ansi\fromhtml1{\fonttbl{\f0 Arial;}}{\*\htmltag64 <p>}\htmlrtf {\b x\htmlrtf0 It is "
                rb"{\*\htmltag84 <s>}90{\*\htmltag92 </s>}45.\htmlrtf }\par\htmlrtf0 "
                rb"{\*\htmltag0 </p><table><tr><td>City<td>Size<tr><td>Seoul<td>9</table>}}"
            )
        },
        {
            0x1009: compressed_rtf.compress(
                rb"{\rtf1 It is {\strike 90}45.\par\trowd\cellx900\cellx1800\intbl City\cell Size\cell\row "
                rb"Seoul\cell 9\cell\row}"
            )
        },
    ],
)
def test_outlooks_rich_body_is_preferred(rich):
    source = read_bytes("a.msg", compound_file(properties(32, {0x37: "A", 0x1000: "It is 9045.", **rich})))
    assert body(source) == "It is 45.\n\nCity | Size\nSeoul | 9"
    assert source.left_out == (Omission(LeftOut.STRUCK_TEXT, 1),)


def test_spaces_at_the_ends_of_lines_change_nothing():
    mail = eml_bytes("See the file.", [("b.txt", b"It rose.")])
    spaced = b"\n".join(line and line + b"  " for line in mail.split(b"\n"))
    assert read_bytes("a.eml", spaced).attachments[0].text == "It rose."


def test_plain_text_is_read_where_the_html_is_only_a_picture():
    mail = (
        b"From: a@example.com\nContent-Type: multipart/alternative; boundary=b\n\n--b\n\nThe fee is 45.\n"
        b"--b\nContent-Type: text/html\n\n<style>p{}</style><p>&nbsp;<img src=cid:a></p>\n--b--"
    )
    assert body(read_bytes("a.eml", mail)) == "The fee is 45."
