"""Why an address gave no source."""

from xval.core.errors import InputError
from xval.core.translation import say, to_say
from xval.core.verdicts import Worded


class Unavailable(Worded):
    # What the site answered
    DEAD_LINK = "dead_link", to_say("The link is dead: the page is not found there.")
    SIGN_IN = "sign_in", to_say("The site asks readers to sign in.")
    PAYWALL = "paywall", to_say("The page is behind a paywall.")
    COOKIE_WALL = "cookie_wall", to_say("The site shows nothing until its cookies are accepted.")
    BOT_CHECK = "bot_check", to_say("The site's bot check turned the request away.")
    NEEDS_JAVASCRIPT = "needs_javascript", to_say("The page needs JavaScript to show its text.")
    NOTICE = "notice", to_say("The site shows only a notice to its visitors, and not the page.")
    SITE_ERROR = "site_error", to_say("The site answered with an error. It may work later.")
    UNREADABLE = "unreadable", to_say("There is no text there that xval can read.")
    TOO_LARGE = "too_large", to_say("The file is larger than the limit of 50 MB.")
    NOT_ARCHIVED = "not_archived", to_say("The web archive has no usable copy.")

    # Why it did not answer
    UNREACHABLE = "unreachable", to_say("The site could not be reached. The link may be dead.")
    TIMED_OUT = "timed_out", to_say("The site did not deliver the page within the time limit.")
    CERTIFICATE = "certificate", to_say("The site's security certificate is not trusted.")
    PROXY = "proxy", to_say("The proxy did not pass the request on.")
    REDIRECT_LOOP = (
        "redirect_loop",
        to_say("The link redirects without end, as sites do that insist on cookies."),
    )

    # Why it was not asked
    NOT_WEB = "not_web", to_say("Only http and https addresses are fetched.")
    PRIVATE_ADDRESS = (
        "private_address",
        to_say("It leads to a private address, which is fetched only if XVAL_FETCH_ALLOWED_HOSTS names it."),
    )


class UnavailableError(InputError):
    def __init__(self, cause: Unavailable, address: str = "") -> None:
        super().__init__(cause)
        self.cause, self.address = cause, address

    def __str__(self) -> str:
        return say(
            "{address} is unavailable. {cause} Give a saved copy of it instead.",
            address=self.address,
            cause=self.cause.words,
        )
