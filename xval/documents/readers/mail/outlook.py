"""Outlook's own format, turned into the Internet's. The numbers are the ids of MAPI properties."""

import email
import struct
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.header import Header
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime
from typing import Any

import compressed_rtf
import olefile

from xval.core.errors import InputError
from xval.core.source import Source
from xval.documents.readers.mail import mime
from xval.documents.readers.rich_text import wrapped_html
from xval.documents.text import decoded

_CLASS, _SUBJECT, _SENT, _RECEIVED, _HEADERS = 0x001A, 0x0037, 0x0039, 0x0E06, 0x007D
_SENDER_NAME, _SENDER_ADDRESSES = 0x0C1A, (0x5D01, 0x0C1F)
_NAME, _ADDRESSES, _RECIPIENT_TYPE = 0x3001, (0x39FE, 0x3003), 0x0C15
_LISTED = {"To": (1, 0x0E04), "Cc": (2, 0x0E03)}  # the type of recipient, and the list of their names
_PLAIN, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_MESSAGE_CODE_PAGE, _BODY_CODE_PAGE = 0x3FFD, 0x3FDE
_DATA, _FILE_NAMES, _CONTENT_ID = 0x3701, (0x3707, 0x3704, _NAME), 0x3712
_CODE_PAGES = {65001: "utf-8", 949: "cp949", 51949: "cp949", 932: "cp932", 936: "gbk", 950: "big5"}


def read(data: bytes) -> tuple[Source, list[tuple[str, bytes]]]:
    file = olefile.OleFileIO(data)
    source, attached = mime.read_message(_message(_Item(file, file.root, [], 32, None)))
    return replace(source, encoding=""), attached


class _Item:
    """A message, a recipient or an attachment: a folder with a stream for each long property."""

    def __init__(
        self, file: Any, entry: Any, path: list[str], header_bytes: int, charset: str | None
    ) -> None:
        self._file, self._path = file, path
        self._entries = {kid.name.lower(): kid for kid in entry.kids}
        fixed = self._stream("__properties_version1.0")[header_bytes:]
        rows = struct.iter_unpack("<2xH4xQ", fixed[: len(fixed) // 16 * 16])
        self.numbers: dict[int, int] = dict(rows)
        self.charset = self.charset_in(_MESSAGE_CODE_PAGE) or charset or self.charset_in(_BODY_CODE_PAGE)

    def charset_in(self, id: int) -> str | None:
        page = self.numbers.get(id, 0) & 0xFFFF
        return _CODE_PAGES.get(page, f"windows-{page}") if page else None

    def binary(self, id: int) -> bytes:
        return self._stream(f"__substg1.0_{id:04x}0102")

    def text(self, *ids: int) -> str:
        """Of the first of these properties that has one."""
        for id in ids:
            wide, narrow = (self._stream(f"__substg1.0_{id:04x}{kind}") for kind in ("001f", "001e"))
            text = (
                wide.decode("utf-16-le", "replace") or decoded(narrow.rstrip(b"\0"), None, self.charset).text
            )
            if text := text.strip("\0"):
                return text
        return ""

    def folders(self, prefix: str, header_bytes: int = 8) -> list["_Item"]:
        return [
            _Item(self._file, entry, [*self._path, entry.name], header_bytes, self.charset)
            for name, entry in sorted(self._entries.items())
            if name.startswith(prefix)
        ]

    def _stream(self, name: str) -> bytes:
        return bytes(self._file.openstream([*self._path, name]).read()) if name in self._entries else b""


def _message(item: _Item) -> Message:
    message = MIMEMultipart()
    for name, value in _headers(item).items():
        message[name] = Header(" ".join(value.split()), "utf-8").encode()
    attachments = item.folders("__attach_version1.0_")
    kind = item.text(_CLASS).lower()
    if kind.endswith(".multipartsigned") and attachments:  # the whole signed message is its one attachment
        message.attach(email.message_from_bytes(attachments[0].binary(_DATA)))
        return message
    if kind.endswith((".smime", ".rpmsg.microsoft.email")):
        raise InputError(mime.ENCRYPTED)
    body, subtype = _body(item)
    message.attach(MIMEText(body, subtype, "latin-1" if subtype == "rtf" else "utf-8"))
    for attachment in attachments:
        if not ((shown_as := attachment.text(_CONTENT_ID)) and f"cid:{shown_as}" in body):
            message.attach(_attachment(attachment))
    return message


def _headers(item: _Item) -> dict[str, str]:
    recipients = item.folders("__recip_version1.0_")
    headers = {"From": _person(item, _SENDER_NAME, _SENDER_ADDRESSES), "Subject": item.text(_SUBJECT)}
    for header, (kind, names) in _LISTED.items():
        listed = [each for each in recipients if each.numbers.get(_RECIPIENT_TYPE, 1) & 3 == kind]
        headers[header] = ", ".join(_person(each, _NAME, _ADDRESSES) for each in listed) or item.text(names)
    ticks = item.numbers.get(_SENT) or item.numbers.get(_RECEIVED)
    sent = (
        format_datetime(datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=ticks // 10**7)) if ticks else ""
    )
    transport = email.message_from_string(item.text(_HEADERS))  # it knows the sender's time zone
    return headers | {"Date": str(transport.get("Date", sent))}


def _person(item: _Item, name_id: int, address_ids: tuple[int, ...]) -> str:
    name, address = item.text(name_id), item.text(*address_ids)
    return f"{name} <{address}>" if "@" in address and name not in ("", address) else name or address


def _body(item: _Item) -> tuple[str, str]:
    """The richest form that is there, since plain text has lost the tables and shows struck words as standing."""
    if html := item.binary(_HTML):
        return decoded(html.rstrip(b"\0"), None, item.charset_in(_BODY_CODE_PAGE)).text, "html"
    if page := item.text(_HTML):
        return page, "html"
    rtf = compressed_rtf.decompress(item.binary(_RTF)) if item.binary(_RTF) else b""
    if b"\\fromhtml" in rtf[:200]:
        return wrapped_html.unwrapped(rtf), "html"
    if rtf and not (b"\\fromtext" in rtf[:200] and item.text(_PLAIN)):
        return rtf.decode("latin-1"), "rtf"
    return item.text(_PLAIN), "plain"


def _attachment(item: _Item) -> Message:
    name = item.text(*_FILE_NAMES) or "attachment"
    part: Message = MIMEApplication(item.binary(_DATA))
    for inner in item.folders(f"__substg1.0_{_DATA:04x}000d", 24):
        if inner.text(_CLASS, _SUBJECT):  # otherwise an object, such as a drawing
            with suppress(InputError):  # left empty, it is named as unread
                part = MIMEMessage(_message(inner))
    part.add_header("Content-Disposition", "attachment", filename=("utf-8", "", name))
    return part
