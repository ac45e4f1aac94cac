"""How much is recognised in one file."""

from xval.core.errors import InputError

PAGES = 300
PICTURE_PIXELS = 65_000_000
RECOGNISED_PIXELS = 20_000_000  # a larger page is scaled down to this


def require_few_pages(pages: int) -> None:
    if pages > PAGES:
        raise InputError(
            "The file has more than the limit of {limit} pages that need text recognition (OCR). "
            "Split it into smaller parts.",
            limit=PAGES,
        )
