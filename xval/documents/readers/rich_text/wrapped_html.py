"""The HTML that Outlook keeps inside RTF."""

from xval.documents.readers.flow import with_pairs_joined
from xval.documents.readers.rich_text.tokens import CLOSE, OPEN, TEXT, tokens


def unwrapped(rtf: bytes) -> str:
    """Tags stand in \\htmltag groups. What only an RTF viewer should see is marked \\htmlrtf."""
    pieces = []
    groups = [(False, False)]  # whether the group holds no content, and whether it is for RTF viewers
    for token in tokens(rtf):
        apart, rtf_only = groups[-1]
        if token.word == OPEN:
            groups.append(groups[-1])
        elif token.word == CLOSE:
            groups.pop()
        elif token.word in ("*", "fonttbl", "colortbl", "pntext"):
            groups[-1] = True, rtf_only
        elif token.word == "htmltag":
            groups[-1] = False, False
        elif token.word == "htmlrtf":
            groups[-1] = apart, token.number != 0
        elif not apart and not rtf_only and token.word in (TEXT, "par", "line"):
            pieces.append(token.text if token.word == TEXT else "\n")
    return with_pairs_joined("".join(pieces))
