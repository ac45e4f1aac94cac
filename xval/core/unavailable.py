"""Why an address gave no source."""

from xval.core.errors import InputError
from xval.core.verdicts import Worded


class Unavailable(Worded):
    # What the site answered
    DEAD_LINK = "dead_link", "The link is dead: the page is not found there."
    SIGN_IN = "sign_in", "The site asks readers to sign in."
    PAYWALL = "paywall", "The page is behind a paywall."
    COOKIE_WALL = "cookie_wall", "The site shows nothing until its cookies are accepted."
    BOT_CHECK = "bot_check", "The site's bot check turned the request away."
    NEEDS_JAVASCRIPT = "needs_javascript", "The page needs JavaScript to show its text."
    SITE_ERROR = "site_error", "The site answered with an error. It may work later."
    UNREADABLE = "unreadable", "There is no text there that xval can read."
    TOO_LARGE = "too_large", "The file is larger than the limit of 50 MB."
    NOT_ARCHIVED = "not_archived", "The web archive has no usable copy."

    # Why it did not answer
    UNREACHABLE = "unreachable", "The site could not be reached. The link may be dead."
    TIMED_OUT = "timed_out", "The site did not deliver the page within the time limit."
    CERTIFICATE = "certificate", "The site's security certificate is not trusted."
    PROXY = "proxy", "The proxy did not pass the request on."
    REDIRECT_LOOP = "redirect_loop", "The link redirects without end, as sites do that insist on cookies."

    # Why it was not asked
    NOT_WEB = "not_web", "Only http and https addresses are fetched."
    PRIVATE_ADDRESS = (
        "private_address",
        "It leads to a private address, which is fetched only if XVAL_FETCH_ALLOWED_HOSTS names it.",
    )


class UnavailableError(InputError):
    def __init__(self, cause: Unavailable, address: str = "") -> None:
        super().__init__(cause)
        self.cause, self.address = cause, address

    def __str__(self) -> str:
        return f"{self.address} is unavailable. {self.cause.words} Give a saved copy of it instead."
