"""Web addresses as drafts write them, and when two of them name one page."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from urllib.parse import parse_qsl, unquote, urlencode

from xval.core.source import Span

SHORT_PAGE = 2_000  # characters. A web page with no more than that could be a notice, or a teaser.
FILE_ENDING = r"\.(?:pdf|docx?|hwpx?|xlsx?|pptx?|csv|tsv|txt|md|m?html?|rtf|odt|epub|eml|msg|srt|vtt)\b"

# Korean stands in a path only from the start of a segment. Anywhere else it is the sentence's next particle.
_BARE = re.compile(
    r"""(?<![A-Za-z0-9@./])(?:https?://|www\.(?=[\w-]+\.[a-z])|doi: ?(?=10\.\d{4}))
        (?:[/=][가-힣][가-힣\w-]*+|\([^\s()<>]*+\)|\[[0-9a-f]*:[0-9a-f:.]+\]|[^\s<>()\[\]"“”‘’「」『』|。，、가-힣⁰¹²³⁴-⁹])++""",
    re.IGNORECASE | re.VERBOSE,
)
_PARTS = re.compile(r"(?:https?:)?//(?:[^/?#@]*@)?(?:www\.)?([^/?#]*)([^?#]*)\??([^#]*)", re.IGNORECASE)
_TRACKING = re.compile(r"utm_\w+|[fg]b?clid|dclid|msclkid|mc_[ce]id|igshid|_ga|_gl|_hs\w+|ref_src|cmpid|smid")
_REDIRECTS = {
    re.compile(r"google\.[a-z.]+/url"): ("q", "url"),
    re.compile(r"[\w.-]+\.safelinks\.protection\.outlook\.com/?"): ("url",),
}
_NO_DOCUMENT = re.compile(r"#|(?:mailto|tel|sms|javascript|data|about|blob):", re.IGNORECASE)


def bare_addresses(text: str) -> Iterator[Span]:
    """Where addresses stand in running text, without the punctuation that follows them."""
    for match in _BARE.finditer(text):
        yield Span(match.start(), match.start() + len(match[0].rstrip(".,;:!?'*")))


def cited_address(target: str) -> str:
    """The page that a link leads to, past Google's and Outlook's redirects. "" if it leads to no document."""
    target = target.strip()
    if _NO_DOCUMENT.match(target):
        return ""
    if target[:4].lower() == "doi:":
        return f"https://doi.org/{target[4:].strip()}"
    if target[:4].lower() == "www." or target.startswith("//"):
        target = f"https://{target.removeprefix('//')}"
    if parts := _PARTS.match(target):
        for redirect, names in _REDIRECTS.items():
            if redirect.fullmatch(parts[1] + parts[2]):
                return next((value for name, value in parse_qsl(parts[3]) if name in names), target)
    return target


def page_key(address: str) -> str:
    """The same whatever the scheme, "www.", fragment, tracking parameters or closing slash."""
    address = cited_address(address)
    route = re.search(r"#[!/].+", address)  # some sites tell their pages apart only there
    if not (parts := _PARTS.match(address) or _PARTS.match(f"//{address}")):
        return address
    query = [pair for pair in parse_qsl(parts[3], keep_blank_values=True) if not _TRACKING.fullmatch(pair[0])]
    host = re.sub(r":(?:80|443)$", "", parts[1].lower())
    page = host + unquote(parts[2]).rstrip("/") + (f"?{urlencode(sorted(query))}" if query else "")
    return page + (route[0] if route else "")


def file_name(address: str) -> str:
    """The name of the file that the address leads to, or "" if it names none."""
    name = PurePosixPath(unquote(re.split(r"[?#]", address)[0]).replace("\\", "/")).name
    return name if re.search(f"{FILE_ENDING}$", name, re.IGNORECASE) else ""
