"""Messages that are stored. Each is a code with values, and becomes a sentence only when it is shown."""

from collections.abc import Callable
from typing import Annotated

from pydantic import BaseModel, PlainSerializer, SerializationInfo, model_validator

from xval.core.translation import ENGLISH, in_language, say, say_money, say_time, to_say
from xval.core.verdicts import Failure, Worded


class Code(Worded):
    # About a version's checkers
    CONFIDENTIAL = "confidential", to_say("This check is confidential, so it stays on this computer.")
    SECRET_WORDS = (
        "secret_words",
        to_say(
            "“{words}” holds confidential wording, so a check with it has to be confidential. "
            "For an open check, reword it or take it out."
        ),
    )
    SECRET_SOURCE = (
        "secret_source",
        to_say(
            "Source {number} repeats confidential text, so a check with it has to be confidential. "
            "For an open check, take it out."
        ),
    )
    USED_OPENLY = (
        "used_openly",
        to_say(
            "A colleague already uses source {number} openly, so it stays open to them. "
            "To change that, mark it as a confidential source."
        ),
    )
    NO_KEY_FOR = "no_key_for", to_say("There is no key for {checkers}. Keys are added on the Settings page.")
    WEAKER = (
        "weaker",
        to_say("On-device checkers are weaker than Gemini and Claude, so more claims will need a person."),
    )
    LANGUAGE = (
        "language",
        to_say(
            "{checker} does not read the language of this text, or of part of it. "
            "Without its verdict the models cannot agree, and a person decides."
        ),
    )
    ONE_CHECKER = (
        "one_checker",
        to_say("Only one checker is available, so every claim will wait for a person."),
    )
    MERGED = (
        "merged",
        to_say("A colleague saved version {number} meanwhile. Their changes and yours are both kept."),
    )

    PAGES_CHANGED = "pages_changed", to_say("Pages that have changed since they were last fetched: {pages}.")
    EVIDENCE_STANDS = (
        "evidence_stands",
        to_say("All the evidence that was quoted or marked there still stands."),
    )
    EVIDENCE_GONE = "evidence_gone", to_say("The evidence for “{claim}” no longer stands there.")
    SITES_WILL_SEE = (
        "sites_will_see",
        to_say(
            "This check is confidential, but these sites will see which of their pages are fetched, and from where: "
            "{sites}. Nothing else of the text is sent to them."
        ),
    )

    # Progress
    CHECKED = "checked", to_say("{done} of {total} claims checked")
    JUDGED = "judged", to_say("{done} of {total} cases judged")
    NOT_MEASURED = (
        "not_measured",
        to_say("{model} gave no verdict, so the evaluation has stopped: {failure}."),
    )
    NOT_MEASURED_BECAUSE = (
        "not_measured_because",
        to_say("{model} gave no verdict, so the evaluation has stopped: {failure} ({detail})."),
    )
    FETCHED = "fetched", to_say("{done} of {total} addresses fetched")
    RECOGNISING = "recognising", to_say("Recognising text: {done} of {total} pages")
    WOULD_FETCH = "would_fetch", to_say("Cited, and would be fetched and sent as a source: {address}")
    BATCH = "batch", to_say("Waiting for {company}'s batch. This can take up to a day.")
    DOWNLOAD = "download", to_say("Downloading the on-device model {model}. This happens once.")
    MINUTES_TO_DOWNLOAD = (
        "minutes_to_download",
        to_say(
            "Downloading the on-device model {model}: {done} MB of {total} MB. About {left} min left in all."
        ),
    )
    SECONDS_TO_DOWNLOAD = (
        "seconds_to_download",
        to_say(
            "Downloading the on-device model {model}: {done} MB of {total} MB. About {left} s left in all."
        ),
    )
    LOADING = "loading", to_say("Loading the on-device model {model}. This takes a few seconds.")
    LOADED = "loaded", to_say("The on-device model {model} is ready.")

    # Why work stopped
    CANCELLED = "cancelled", to_say("Cancelled.")
    MAY_NOT_LEAVE = (
        "may_not_leave",
        to_say("Some of this text is confidential, so it was not sent. Only on-device checkers may read it."),
    )
    COST_LIMIT = (
        "cost_limit",
        to_say(
            "The next request could pass the monthly limit of {limit_dollars} ({spent_dollars} is spent). "
            "What is left waits until the limit is raised in the settings."
        ),
    )
    TOKEN_LIMIT = (
        "token_limit",
        to_say(
            "{model} has no known price, and the next request could pass the monthly limit of {limit:,} tokens "
            "for such models. What is left waits until the limit is raised in the settings."
        ),
    )
    TOO_LARGE = (
        "too_large",
        to_say(
            "The request to the model has {size:,} characters. The limit is {limit:,}: split it into smaller parts."
        ),
    )
    BATCH_UNREACHABLE = (
        "batch_unreachable",
        to_say(
            "{company}'s batch could not be looked at ({failure}). The batch is kept: resume to look again."
        ),
    )
    NO_KEY = (
        "no_key",
        to_say("There is no key for {checker}. Add one on the Settings page, or set {variable}."),
    )
    NOT_INSTALLED = (
        "not_installed",
        to_say('{checker} needs the on-device models: run pip install ".[on-device]" in xval\'s folder.'),
    )
    DISK_FULL = (
        "disk_full",
        to_say(
            "{path} could not be used, so this step was not saved. Earlier work is kept. "
            "The disk is full or failing. Free some space and try again."
        ),
    )
    STORE_DAMAGED = (
        "store_damaged",
        to_say(
            "{path} is damaged, empty or not a database of xval's, and has been left as it is. "
            "Restore a backup (docs/server.md), or move the file away to start afresh."
        ),
    )
    STORE_LOCKED = (
        "store_locked",
        to_say(
            "{path} is locked by other work, so this step was not saved. Earlier work is kept. Try again."
        ),
    )
    STORE_FAILED = (
        "store_failed",
        to_say("{path} could not be used, so this step was not saved. Earlier work is kept. Cause: {cause}."),
    )
    UNEXPECTED = (
        "unexpected",
        to_say("Something unexpected went wrong ({kind}). All that was saved before is kept."),
    )

    # A provider's pace
    PACE = "pace", to_say("{provider} allows {limit:,} requests a minute: about {minutes:,} minutes left.")
    PACE_SOON = "pace_soon", to_say("{provider} allows {limit:,} requests a minute: about a minute left.")
    TOKEN_PACE = (
        "token_pace",
        to_say("{provider} allows {limit:,} tokens a minute: about {minutes:,} minutes left."),
    )
    TOKEN_PACE_SOON = (
        "token_pace_soon",
        to_say("{provider} allows {limit:,} tokens a minute: about a minute left."),
    )
    SLOWED = "slowed", to_say("{provider} has asked for a slower pace, so this takes longer.")
    FULL_PRICE = (
        "full_price",
        to_say("{count:,} claims did not go through a batch, so {provider} reads them at full price."),
    )

    # Why a provider has paused the work
    KEY_REFUSED = (
        "key_refused",
        to_say(
            "{provider} did not accept the API key ({detail}). "
            "What is left waits for another: enter it on the Settings page, or set {variable}."
        ),
    )
    DAILY_QUOTA = (
        "daily_quota",
        to_say(
            "{provider}'s daily quota for this key is spent. What is left waits until it is renewed. "
            "To go on sooner, raise the quota at {console}, or enter another key on the Settings page."
        ),
    )
    DAILY_QUOTA_UNTIL = (
        "daily_quota_until",
        to_say(
            "{provider}'s daily quota for this key is spent. What is left waits until {time}. "
            "To go on sooner, raise the quota at {console}, or enter another key on the Settings page."
        ),
    )
    NO_CREDIT = (
        "no_credit",
        to_say(
            "The {provider} account has no credit or allowance left for this ({detail}). What is left waits until "
            "you add credit or raise the limit at {console}, or enter another key on the Settings page."
        ),
    )
    NO_TURN = (
        "no_turn",
        to_say(
            "{provider} takes no more requests for now ({detail}). What is left waits until {time}. "
            "The account's limits are at {console}."
        ),
    )
    OUTAGE = (
        "outage",
        to_say(
            "{provider} is not answering ({detail}). What is left waits until it does. "
            "If this lasts, check the network and the provider's status page."
        ),
    )
    TOO_SLOW = (
        "too_slow",
        to_say(
            "{provider} did not answer within {seconds:g} seconds. What is left waits: resume later, "
            "or allow more seconds for a request on the Settings page."
        ),
    )
    UNKNOWN_MODEL = (
        "unknown_model",
        to_say("{provider} does not know the model {model}. Correct its name, and run the check again."),
    )
    SMALL_CONTEXT = (
        "small_context",
        to_say(
            "The context of {model} is too small to read all that was sent, so it gave no verdict. Start its server "
            "with a context of {tokens:,} tokens or more (Ollama: OLLAMA_CONTEXT_LENGTH, llama.cpp: --ctx-size, "
            "vLLM: --max-model-len), and resume."
        ),
    )
    BATCH_REFUSED = (
        "batch_refused",
        to_say(
            "{provider} did not take the batch ({detail}), and nothing was sent at full price instead. "
            "Resume to try again, or run it without the batch."
        ),
    )

    # Keys on whose unpaid plan a provider may read what is sent
    PLAN_UNKNOWN = (
        "plan_unknown",
        to_say(
            "Nothing is sent until you say whether the {provider} key is on a paid plan. "
            "The Check and Settings pages ask."
        ),
    )
    PLAN_UNSAID = (
        "plan_unsaid",
        to_say(
            "If the {provider} key is on the unpaid plan, {company} may read what is sent. "
            "Say which it is: set {variable} to paid or unpaid-agreed."
        ),
    )
    PLAN_UNPAID = (
        "plan_unpaid",
        to_say(
            "The {provider} key is on the unpaid plan, where {company} may read what is sent and train on it. "
            "Nothing is sent until you agree to that on the Settings page, or set {variable}=unpaid-agreed, "
            "or use a paid key."
        ),
    )
    PLAN_SHOWN_UNPAID = (
        "plan_shown_unpaid",
        to_say(
            "{provider}'s answer shows that the key is on the unpaid plan, where {company} may read what is sent "
            "and train on it. That includes what was sent before. Nothing more is sent until you agree to that on "
            "the Settings page, or set {variable}=unpaid-agreed, or use a paid key."
        ),
    )

    # What Ask's verifiers found
    VERIFIER_BROKE = "verifier_broke", to_say("The verifier broke: {kind}: {error}")
    NO_PAIR = "no_pair", to_say("No pair could be read in the answer.")
    WRONG_PAIR = "wrong_pair", to_say("{pair} adds up to {sum}, not {wanted}.")
    NOT_INTEGERS = "not_integers", to_say("{pair} is not a pair of integers.")
    ADDS_UP = "adds_up", to_say("All that is written out adds up.")
    NOTHING_TO_ADD = "nothing_to_add", to_say("There is no pair to add up.")
    EMPTY_ANSWER = "empty_answer", to_say("The answer is empty.")
    DECLINED = "declined", to_say("The model declined to answer.")
    NO_REASONING = "no_reasoning", to_say("No reasoning is given.")
    ANSWERED = "answered", to_say("There is an answer, with reasoning.")
    MATCHES = "matches", to_say("The answer matches the pattern.")
    NO_MATCH = "no_match", to_say("The answer does not match the pattern.")
    SLOW_PATTERN = (
        "slow_pattern",
        to_say("The pattern did not finish within its time limit of {seconds} seconds."),
    )
    FEW_LINKS = "few_links", to_say("At least 2 different links are needed; found {links}.")
    NO_PAGE_LINK = (
        "no_page_link",
        to_say("At least 1 link must lead to a specific page, not to a site's root; found 0."),
    )
    NO_DATE = "no_date", to_say("The reasoning needs a date written as YYYY-MM-DD; found none.")
    CITED = "cited", to_say("{links} links, {to_pages} to a page, and a date. The links were not opened.")

    # Why Ask's answers are no consensus
    FAILED_VERIFIER = (
        "failed_verifier",
        to_say("The answer of {model} failed {verifier}, which rules out a consensus."),
    )
    SAME_MODEL = "same_model", to_say("Both answers come from the same model, so they cannot be a consensus.")
    SAME_ANSWER = "same_answer", to_say("Both gave the same answer.")
    JUDGE_FAILED = "judge_failed", to_say("The judge could not compare the answers.")
    JUDGE_WAVERED = (
        "judge_wavered",
        to_say("The judge changed its mind when the order was swapped, which counts as a tie."),
    )
    JUDGED_EQUIVALENT = "judged_equivalent", to_say("The judge found the answers equivalent.")
    JUDGED_NEITHER = "judged_neither", to_say("The judge found the answers different, and preferred neither.")

    VERBATIM = "verbatim", "{text}"  # from someone's own verifier, or from a format 1 database

    # Why an equation in one of Ask's answers fails
    OTHER_LEFT_SIDE = "other_left_side", to_say("{equation} does not hold: the left side is {value}.")
    DIVIDES_BY_ZERO = "divides_by_zero", to_say("{equation} does not hold: it divides by zero.")
    UNCHECKABLE_EQUATION = (
        "uncheckable_equation",
        to_say("{equation} is too large or too irregular to check."),
    )


class Notice(BaseModel, frozen=True):
    code: Code
    values: dict[str, str | int | float] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_a_sentence(cls, given: object) -> object:
        return {"code": Code.VERBATIM, "values": {"text": given}} if isinstance(given, str) else given

    def __str__(self) -> str:
        return say(self.code.message, **{name: _shown(name, value) for name, value in self.values.items()})


def _shown(name: str, value: str | float) -> object:
    """A `time` is stored as in any record, and an amount of money under a name that ends in `dollars`."""
    if name in ("detail", "failure") and value in list(Failure):
        return Failure(str(value)).words
    if name == "verifier":  # a built-in one's name is stored in English
        return say(str(value))
    if name == "time":
        return say_time(str(value))
    return say_money(float(value)) if name.endswith("dollars") else value


TO_STORE = "to store"  # the context in which a `PublicNotice` is dumped as its code and values


def _dumped(given: Notice, info: SerializationInfo) -> object:
    if info.context == TO_STORE:
        return given.model_dump(mode="json")
    with in_language(ENGLISH):
        return str(given)


PublicNotice = Annotated[Notice, PlainSerializer(_dumped)]  # programs are given the English sentence
Progress = Callable[[Notice], None]


def notice(code: Code, **values: str | float) -> Notice:
    return Notice(code=code, values=values)


def notice_of(error: BaseException) -> Notice:
    """What to store about the error that stopped some work."""
    given = next(iter(error.args), None)
    return given if isinstance(given, Notice) else notice(Code.UNEXPECTED, kind=type(error).__name__)
