"""Messages that are stored. Each is a code with values, and becomes a sentence only when it is shown."""

from collections.abc import Callable
from typing import Annotated

from pydantic import BaseModel, PlainSerializer, SerializationInfo, model_validator

from xval.core.verdicts import Worded


class Code(Worded):
    # About a version's checkers
    CONFIDENTIAL = "confidential", "This check is confidential, so it stays on this computer."
    SECRET_WORDS = (
        "secret_words",
        "“{words}” holds confidential wording, so a check with it has to be confidential. "
        "For an open check, reword it or take it out.",
    )
    SECRET_SOURCE = (
        "secret_source",
        "Source {number} repeats confidential text, so a check with it has to be confidential. "
        "For an open check, take it out.",
    )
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

    PAGES_CHANGED = "pages_changed", "Pages that have changed since they were last fetched: {pages}."
    EVIDENCE_STANDS = "evidence_stands", "All the evidence that was quoted or marked there still stands."
    EVIDENCE_GONE = "evidence_gone", "The evidence for “{claim}” no longer stands there."
    SITES_WILL_SEE = (
        "sites_will_see",
        "This check is confidential, but these sites will see which of their pages are fetched, and from where: "
        "{sites}. Nothing else of the text is sent to them.",
    )

    # Progress
    CHECKED = "checked", "{done} of {total} claims checked"
    JUDGED = "judged", "{done} of {total} cases judged"
    FETCHED = "fetched", "{done} of {total} addresses fetched"
    RECOGNISING = "recognising", "Recognising text: {done} of {total} pages"
    WOULD_FETCH = "would_fetch", "Cited, and would be fetched and sent as a source: {address}"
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

    # A provider's pace
    PACE = "pace", "{provider} allows {limit:,} requests a minute: about {minutes:,} minutes left."
    PACE_SOON = "pace_soon", "{provider} allows {limit:,} requests a minute: about a minute left."
    TOKEN_PACE = "token_pace", "{provider} allows {limit:,} tokens a minute: about {minutes:,} minutes left."
    TOKEN_PACE_SOON = "token_pace_soon", "{provider} allows {limit:,} tokens a minute: about a minute left."
    SLOWED = "slowed", "{provider} has asked for a slower pace, so this takes longer."
    FULL_PRICE = (
        "full_price",
        "{count:,} claims did not go through a batch, so {provider} reads them at full price.",
    )

    # Why a provider has paused the work
    KEY_REFUSED = (
        "key_refused",
        "{provider} did not accept the API key ({detail}). "
        "What is left waits for another: enter it on the Settings page, or set {variable}.",
    )
    DAILY_QUOTA = (
        "daily_quota",
        "{provider}'s daily quota for this key is spent. What is left waits until it is renewed. "
        "To go on sooner, raise the quota at {console}, or enter another key on the Settings page.",
    )
    DAILY_QUOTA_UNTIL = (
        "daily_quota_until",
        "{provider}'s daily quota for this key is spent. What is left waits until {time}. "
        "To go on sooner, raise the quota at {console}, or enter another key on the Settings page.",
    )
    NO_CREDIT = (
        "no_credit",
        "The {provider} account has no credit or allowance left for this ({detail}). What is left waits until "
        "you add credit or raise the limit at {console}, or enter another key on the Settings page.",
    )
    NO_TURN = (
        "no_turn",
        "{provider} takes no more requests for now ({detail}). What is left waits until {time}. "
        "The account's limits are at {console}.",
    )
    OUTAGE = (
        "outage",
        "{provider} is not answering ({detail}). What is left waits until it does. "
        "If this lasts, check the network and the provider's status page.",
    )
    TOO_SLOW = (
        "too_slow",
        "{provider} did not answer within {seconds:g} seconds. What is left waits: resume later, "
        "or allow more seconds for a request on the Settings page.",
    )
    UNKNOWN_MODEL = (
        "unknown_model",
        "{provider} does not know the model {model}. Correct its name, and run the check again.",
    )
    SMALL_CONTEXT = (
        "small_context",
        "The context of {model} is too small to read all that was sent, so it gave no verdict. Start its server "
        "with a context of {tokens:,} tokens or more (Ollama: OLLAMA_CONTEXT_LENGTH, llama.cpp: --ctx-size, "
        "vLLM: --max-model-len), and resume.",
    )
    BATCH_REFUSED = (
        "batch_refused",
        "{provider} did not take the batch ({detail}), and nothing was sent at full price instead. "
        "Resume to try again, or run it without the batch.",
    )

    # Keys on whose unpaid plan a provider may read what is sent
    PLAN_UNKNOWN = (
        "plan_unknown",
        "Nothing is sent until you say whether the {provider} key is on a paid plan. "
        "The Check and Settings pages ask.",
    )
    PLAN_UNSAID = (
        "plan_unsaid",
        "If the {provider} key is on the unpaid plan, {company} may read what is sent. "
        "Say which it is: set {variable} to paid or unpaid-agreed.",
    )
    PLAN_UNPAID = (
        "plan_unpaid",
        "The {provider} key is on the unpaid plan, where {company} may read what is sent and train on it. "
        "Nothing is sent until you agree to that on the Settings page, or set {variable}=unpaid-agreed, "
        "or use a paid key.",
    )
    PLAN_SHOWN_UNPAID = (
        "plan_shown_unpaid",
        "{provider}'s answer shows that the key is on the unpaid plan, where {company} may read what is sent "
        "and train on it. That includes what was sent before. Nothing more is sent until you agree to that on "
        "the Settings page, or set {variable}=unpaid-agreed, or use a paid key.",
    )

    # What Ask's verifiers found
    VERIFIER_BROKE = "verifier_broke", "The verifier broke: {kind}: {error}"
    NO_PAIR = "no_pair", "No pair could be read in the answer."
    WRONG_PAIR = "wrong_pair", "{pair} adds up to {sum}, not {wanted}."
    NOT_INTEGERS = "not_integers", "{pair} is not a pair of integers."
    ADDS_UP = "adds_up", "All that is written out adds up."
    NOTHING_TO_ADD = "nothing_to_add", "There is no pair to add up."
    EMPTY_ANSWER = "empty_answer", "The answer is empty."
    DECLINED = "declined", "The model declined to answer."
    NO_REASONING = "no_reasoning", "No reasoning is given."
    ANSWERED = "answered", "There is an answer, with reasoning."
    MATCHES = "matches", "The answer matches the pattern."
    NO_MATCH = "no_match", "The answer does not match the pattern."
    SLOW_PATTERN = "slow_pattern", "The pattern did not finish within its time limit of {seconds} seconds."
    FEW_LINKS = "few_links", "At least 2 different links are needed; found {links}."
    NO_PAGE_LINK = (
        "no_page_link",
        "At least 1 link must lead to a specific page, not to a site's root; found 0.",
    )
    NO_DATE = "no_date", "The reasoning needs a date written as YYYY-MM-DD; found none."
    CITED = "cited", "{links} links, {to_pages} to a page, and a date. The links were not opened."

    # Why Ask's answers are no consensus
    FAILED_VERIFIER = (
        "failed_verifier",
        "The answer of {model} failed {verifier}, which rules out a consensus.",
    )
    SAME_MODEL = "same_model", "Both answers come from the same model, so they cannot be a consensus."
    SAME_ANSWER = "same_answer", "Both gave the same answer."
    JUDGE_FAILED = "judge_failed", "The judge could not compare the answers."
    JUDGE_WAVERED = (
        "judge_wavered",
        "The judge changed its mind when the order was swapped, which counts as a tie.",
    )
    JUDGED_EQUIVALENT = "judged_equivalent", "The judge found the answers equivalent."
    JUDGED_NEITHER = "judged_neither", "The judge found the answers different, and preferred neither."

    VERBATIM = "verbatim", "{text}"  # from someone's own verifier, or from a format 1 database

    # Why an equation in one of Ask's answers fails
    OTHER_LEFT_SIDE = "other_left_side", "{equation} does not hold: the left side is {value}."
    DIVIDES_BY_ZERO = "divides_by_zero", "{equation} does not hold: it divides by zero."
    UNCHECKABLE_EQUATION = "uncheckable_equation", "{equation} is too large or too irregular to check."


class Notice(BaseModel, frozen=True):
    code: Code
    values: dict[str, str | int | float] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_a_sentence(cls, given: object) -> object:
        return {"code": Code.VERBATIM, "values": {"text": given}} if isinstance(given, str) else given

    def __str__(self) -> str:
        return self.code.words.format(**self.values)


TO_STORE = "to store"  # the context in which a `PublicNotice` is dumped as its code and values


def _dumped(given: Notice, info: SerializationInfo) -> object:
    return given.model_dump(mode="json") if info.context == TO_STORE else str(given)


PublicNotice = Annotated[Notice, PlainSerializer(_dumped)]  # programs are given the sentence
Progress = Callable[[Notice], None]


def notice(code: Code, **values: str | float) -> Notice:
    return Notice(code=code, values=values)


def notice_of(error: BaseException) -> Notice:
    """What to store about the error that stopped some work."""
    given = next(iter(error.args), None)
    return given if isinstance(given, Notice) else notice(Code.UNEXPECTED, kind=type(error).__name__)
