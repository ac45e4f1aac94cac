"""The vocabulary of a check, with the words that an editor reads for each term."""

from enum import StrEnum
from typing import Self

from xval.core.translation import say, to_say


class Worded(StrEnum):
    """A stable code for programs, paired with plain words for people."""

    message: str

    def __new__(cls, code: str, message: str = "") -> Self:
        member = str.__new__(cls, code)
        member._value_ = code
        member.message = message
        return member

    @property
    def words(self) -> str:
        """In the reader's language."""
        return say(self.message)


class Verdict(Worded):
    SUPPORTED = "supported", to_say("supported")
    CONTRADICTED = "contradicted", to_say("contradicted")
    NOT_ENOUGH_INFORMATION = "not_enough_information", to_say("not enough information")


class Status(Worded):
    """What the models came to."""

    PENDING = "pending", to_say("Not checked yet")
    AGREEMENT = "agreement", to_say("The models agree")
    HUMAN_REVIEW = "human_review", to_say("Needs a person")
    SINGLE_CHECK = "single_check", to_say("Read by one model only")
    SET_ASIDE = "set_aside", to_say("No factual claim")


class Gate(Worded):
    PASS = "pass", to_say("Pass")
    REVISE = "revise", to_say("Revise")
    NEEDS_REVIEW = "needs_review", to_say("Needs review")


class Failure(Worded):
    """Why a checker gave no verdict, or why one attempt had to be mended."""

    AUTHENTICATION = "authentication", to_say("The provider did not accept the API key")
    UNKNOWN_MODEL = "unknown_model", to_say("The provider does not know this model id")
    BAD_REQUEST = "bad_request", to_say("The provider rejected the request")
    RATE_LIMIT = "rate_limit", to_say("The provider's rate limit was reached")
    DAILY_QUOTA = "daily_quota", to_say("The key's daily quota is spent")
    NO_CREDIT = "no_credit", to_say("The account's credit or spending limit is used up")
    SMALL_CONTEXT = "context_too_small", to_say("The model's context is too small to read all that was sent")
    SERVER_ERROR = "server_error", to_say("The provider had a server error")
    TIMEOUT = "timeout", to_say("The provider timed out")
    CONNECTION = "connection", to_say("The connection to the provider failed")
    BAD_RESPONSE = "bad_response", to_say("Something other than the provider's API answered")
    REFUSAL = "refusal", to_say("The model refused, or a safety filter blocked it")
    CUT_OFF = "cut_off", to_say("The model's reply was cut off")
    EMPTY = "empty_reply", to_say("The model's reply was empty")
    INVALID = "invalid_reply", to_say("The model's reply was not valid JSON of the required form")
    LEFT_OUT = "claim_left_out", to_say("The model left this claim out")
    QUOTE_NOT_FOUND = "quote_not_found", to_say("The model's quote was not found in the source")
    BAD_WORKING = "bad_working", to_say("The model's formula could not be checked")
    LANGUAGE = "unsupported_language", to_say("This checker does not read this language")
    UNAVAILABLE = "model_unavailable", to_say("The on-device model could not be loaded")


class Reason(Worded):
    """Why a claim waits for a person."""

    DISAGREEMENT = "models_disagree", to_say("The two models disagree")
    CHECKER_FAILED = "checker_failed", to_say("A checker gave no verdict")
    QUOTE_NOT_FOUND = "quote_not_found", to_say("A quote was not found in the source")
    FIGURE_MISSING = "figure_not_in_source", to_say("A figure is not accounted for")
    SPEECH_MISSING = "quotation_not_in_source", to_say("Words that the claim quotes are not in the source")
    SLIGHT_EVIDENCE = "evidence_too_slight", to_say("The quoted evidence is too slight to show anything")
    UNSURE = "checker_unsure", to_say("An on-device checker is unsure")
    DOUBT = "doubt_stated", to_say("A checker says supported, but has a doubt")
    SAME_MODEL = "same_model", to_say("Both verdicts come from the same model")
    ONE_CHECKER = "one_checker", to_say("Only one model read this claim")
    EXCERPTS_ONLY = (
        "excerpts_only",
        to_say("No evidence in the excerpts, but the rest of the source was not read"),
    )
    UNREAD_PAGES = "unread_pages", to_say("No evidence in the text, but some pages had no text to read")
    RECOGNISED_TEXT = (
        "recognised_text",
        to_say("The text was read from a picture, so compare it with the picture"),
    )
    UNSURE_TABLE = (
        "table_unsure",
        to_say("The evidence is in a table whose columns could not be read for sure"),
    )
    CITATION_NOT_SUPPORTING = (
        "citation_not_supporting",
        to_say("The cited source does not support it, but another does"),
    )
    CITATION_UNAVAILABLE = (
        "citation_unavailable",
        to_say("No evidence was found, and its citation could not be read"),
    )
    PAGE_IN_DOUBT = (
        "page_maybe_partial",
        to_say("The fetched page may be only a teaser or a notice, so open it and compare"),
    )
    CITATION_CHANGED = "citation_changed", to_say("It was approved or waived with another citation")
    SOURCES_CONFLICT = "sources_conflict", to_say("Two passages conflict with each other")
    HIGH_RISK = "high_risk", to_say("Marked high-risk, so a person must read it")
    DISPUTED = "disputed", to_say("Reviewers disagree, so an expert must rule")
    REFERRED = "referred", to_say("Sent to an expert")
    REOPENED = "reopened", to_say("Reopened for a new decision")
    REJECTED_BEFORE = "rejected_before", to_say("A person rejected these same words before")
    DECISION_CONFLICT = "decision_conflict", to_say("New evidence conflicts with the earlier decision")
    LAPSED = "decision_lapsed", to_say("An earlier decision no longer holds")
    STILL_FAILING = "still_failing", to_say("It still fails after three rewrites, so an expert must rule")
    SPOT_CHECK = "spot_check", to_say("Spot check")
    SECOND_OPINION = "second_opinion", to_say("Second opinion")


class Queue(Worded):
    """The list in which a claim is found on the Review page."""

    EXPERT = "expert", to_say("For experts")
    WAITING = "waiting", to_say("To review")
    AGREED = "agreed", to_say("Agreed")
    DECIDED = "decided", to_say("Decided")
