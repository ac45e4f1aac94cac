"""Bytes to text."""

from xval.core.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp949", "cp1252")


def decode(data: bytes) -> str:
    """The text exactly as it was saved. Raises InputError where the bytes are not text."""
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) or 1, compat_names=False)
    try:
        return data.decode(found["encoding"] or "undefined")
    except UnicodeError:
        raise InputError(
            "The file holds binary data, or text in an encoding that xval does not read. "
            "Save it as UTF-8 text."
        ) from None
