"""E-mail in both formats, made on the spot."""

import struct
from email.message import EmailMessage

_END, _NONE = 0xFFFFFFFE, 0xFFFFFFFF


def eml_bytes(body, attachments=(), html=None, subject="Figures"):
    message = EmailMessage()
    message["From"], message["To"] = "Press Office <press@example.com>", "desk@example.org"
    message["Date"], message["Subject"] = "Tue, 05 Mar 2024 09:30:00 +0900", subject
    message.set_content(body)
    if html:
        message.add_alternative(html, "html")
    for name, content in attachments:
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()


def properties(header_bytes, values):
    """An Outlook item's streams, from its properties by id. A dictionary is an item within it."""
    streams = {"__properties_version1.0": bytes(header_bytes)}
    for id, value in values.items():
        if isinstance(value, int):
            streams["__properties_version1.0"] += struct.pack("<HHIQ", 3, id, 0, value)
        elif isinstance(value, str):
            streams[f"__substg1.0_{id:04X}001F"] = value.encode("utf-16-le")
        else:
            streams[f"__substg1.0_{id:04X}{'000D' if isinstance(value, dict) else '0102'}"] = value
    return streams


def compound_file(tree):
    """An OLE file of nested dictionaries, whose streams are each under 4,096 bytes."""
    entries, small, small_chain = [], bytearray(), []

    def add(name, content):
        entry = {"name": name, "kind": 1, "next": _NONE, "child": _NONE, "start": _END, "size": 0}
        entries.append(entry)
        number = len(entries) - 1
        if isinstance(content, dict):
            for child in [add(*item) for item in content.items()]:
                entries[child]["next"], entry["child"] = entry["child"], child
        else:
            entry |= {"kind": 2, "size": len(content), "start": _append(small, small_chain, content, 64)}
        return number

    add("Root Entry", tree)
    sectors, chain = bytearray(), []
    entries[0] |= {"kind": 5, "size": len(small), "start": _append(sectors, chain, small, 512)}
    small_chain_at = _append(sectors, chain, struct.pack(f"<{len(small_chain)}I", *small_chain), 512)
    directory_at = _append(sectors, chain, b"".join(map(_entry, entries)), 512)
    chain_at = len(chain)
    sectors += struct.pack("<128I", *chain, 0xFFFFFFFD, *[_NONE] * (127 - len(chain)))
    counts = (0, 1, directory_at, 0, 4096, small_chain_at, -(-len(small_chain) // 128), _END, 0, chain_at)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x10I", 62, 3, 0xFFFE, 9, 6, *counts)
    return header.ljust(512, b"\xff") + sectors


def _append(sectors, chain, content, size):
    start, count = len(chain), -(-len(content) // size)
    sectors += content.ljust(count * size, b"\0")
    chain += [*range(start + 1, start + count), _END][:count]
    return start if count else _END


def _entry(entry):
    name = (entry["name"] + "\0").encode("utf-16-le")
    links = (entry["kind"], 1, _NONE, entry["next"], entry["child"])
    return struct.pack("<64sHBB3I36xIQ", name, len(name), *links, entry["start"], entry["size"])
