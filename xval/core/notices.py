"""Messages that are stored. Each is a code with values, and becomes a sentence only when it is shown."""

from collections.abc import Callable

from pydantic import BaseModel

from xval.core.verdicts import Worded


class Code(Worded):
    # About a version's checkers
    CONFIDENTIAL = "confidential", "This check is confidential, so it stays on this computer."
    USED_OPENLY = (
        "used_openly",
        "A colleague already uses source {number} openly, so it stays open to them. "
        "To change that, mark it as a confidential source.",
    )
    NO_KEY_FOR = "no_key_for", "There is no key for {checkers}. Keys are added on the Settings page."
    WEAKER = (
        "weaker",
        "On-device checkers are weaker than Gemini and Claude, so more claims will need a person.",
    )
    LANGUAGE = (
        "language",
        "{checker} does not read the language of this text, or of part of it. "
        "Without its verdict the models cannot agree, and a person decides.",
    )
    ONE_CHECKER = "one_checker", "Only one checker is available, so every claim will wait for a person."
    MERGED = "merged", "A colleague saved version {number} meanwhile. Their changes and yours are both kept."

    # Progress
    CHECKED = "checked", "{done} of {total} claims checked"
    JUDGED = "judged", "{done} of {total} cases judged"
    BATCH = "batch", "Waiting for {company}'s batch. This can take up to a day."
    DOWNLOAD = "download", "Downloading the on-device model {model}. This happens once."
    DOWNLOADED = "downloaded", "Downloading the on-device model {model}: {done} MB of {total} MB"
    LOADING = "loading", "Loading the on-device model {model}"

    # Why work stopped
    CANCELLED = "cancelled", "Cancelled."
    MAY_NOT_LEAVE = (
        "may_not_leave",
        "Some of this text is confidential, so it was not sent. Only on-device checkers may read it.",
    )
    COST_LIMIT = (
        "cost_limit",
        "The next request could pass the monthly limit of ${limit:,.2f} (${spent:,.2f} is spent). "
        "What is left waits until the limit is raised in the settings.",
    )
    TOKEN_LIMIT = (
        "token_limit",
        "{model} has no known price, and the next request could pass the monthly limit of {limit:,} tokens "
        "for such models. What is left waits until the limit is raised in the settings.",
    )
    TOO_LARGE = (
        "too_large",
        "The request to the model has {size:,} characters. The limit is {limit:,}: split it into smaller parts.",
    )
    BATCH_UNREACHABLE = (
        "batch_unreachable",
        "{company}'s batch could not be looked at ({failure}). The batch is kept: resume to look again.",
    )
    NO_KEY = "no_key", "There is no key for {checker}. Add one on the Settings page, or set {variable}."
    NOT_INSTALLED = (
        "not_installed",
        '{checker} needs the on-device models: run pip install ".[local]" in xval\'s folder.',
    )
    DISK_FULL = (
        "disk_full",
        "{path} could not be used, so this step was not saved. Earlier work is kept. "
        "The disk is full or failing. Free some space and try again.",
    )
    STORE_FAILED = (
        "store_failed",
        "{path} could not be used, so this step was not saved. Earlier work is kept. Cause: {cause}.",
    )
    UNEXPECTED = "unexpected", "Something unexpected went wrong ({kind}). All that was saved before is kept."

    VERBATIM = "verbatim", "{text}"  # a sentence from a format 1 database, which stored no codes


class Notice(BaseModel, frozen=True):
    code: Code
    values: dict[str, str | int | float] = {}

    def __str__(self) -> str:
        return self.code.words.format(**self.values)


Progress = Callable[[Notice], None]


def notice(code: Code, **values: str | float) -> Notice:
    return Notice(code=code, values=values)


def notice_of(error: BaseException) -> Notice:
    """What to store about the error that stopped some work."""
    given = next(iter(error.args), None)
    return given if isinstance(given, Notice) else notice(Code.UNEXPECTED, kind=type(error).__name__)
