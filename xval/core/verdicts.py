"""The vocabulary of a check, with the words that an editor reads for each term."""

from enum import StrEnum
from typing import Self


class Worded(StrEnum):
    """A stable code for programs, paired with plain words for people."""

    words: str

    def __new__(cls, code: str, words: str = "") -> Self:
        member = str.__new__(cls, code)
        member._value_ = code
        member.words = words
        return member


class Verdict(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    NOT_ENOUGH_INFORMATION = "not_enough_information"

    @property
    def words(self) -> str:
        return self.value.replace("_", " ")


class Status(Worded):
    """What the models came to."""

    PENDING = "pending", "Not checked yet"
    AGREEMENT = "agreement", "The models agree"
    HUMAN_REVIEW = "human_review", "Needs a person"
    SINGLE_CHECK = "single_check", "Read by one model only"
    SET_ASIDE = "set_aside", "No factual claim"


class Gate(Worded):
    PASS = "pass", "Pass"
    REVISE = "revise", "Revise"
    NEEDS_REVIEW = "needs_review", "Needs review"


class Failure(Worded):
    """Why a checker gave no verdict, or why one attempt had to be mended."""

    AUTHENTICATION = "authentication", "The provider did not accept the API key"
    UNKNOWN_MODEL = "unknown_model", "The provider does not know this model id"
    BAD_REQUEST = "bad_request", "The provider rejected the request"
    RATE_LIMIT = "rate_limit", "The provider's rate limit was reached"
    DAILY_QUOTA = "daily_quota", "The key's daily quota is spent"
    NO_CREDIT = "no_credit", "The account's credit or spending limit is used up"
    SMALL_CONTEXT = "context_too_small", "The model's context is too small to read all that was sent"
    SERVER_ERROR = "server_error", "The provider had a server error"
    TIMEOUT = "timeout", "The provider timed out"
    CONNECTION = "connection", "The connection to the provider failed"
    BAD_RESPONSE = "bad_response", "Something other than the provider's API answered"
    REFUSAL = "refusal", "The model refused, or a safety filter blocked it"
    CUT_OFF = "cut_off", "The model's reply was cut off"
    EMPTY = "empty_reply", "The model's reply was empty"
    INVALID = "invalid_reply", "The model's reply was not valid JSON of the required form"
    LEFT_OUT = "claim_left_out", "The model left this claim out"
    QUOTE_NOT_FOUND = "quote_not_found", "The model's quote was not found in the source"
    BAD_WORKING = "bad_working", "The model's formula could not be checked"
    LANGUAGE = "unsupported_language", "This checker does not read this language"
    UNAVAILABLE = "model_unavailable", "The on-device model could not be loaded"


class Reason(Worded):
    """Why a claim waits for a person."""

    DISAGREEMENT = "models_disagree", "The two models disagree"
    CHECKER_FAILED = "checker_failed", "A checker gave no verdict"
    QUOTE_NOT_FOUND = "quote_not_found", "A quote was not found in the source"
    FIGURE_MISSING = "figure_not_in_source", "A figure is not accounted for"
    SPEECH_MISSING = "quotation_not_in_source", "Words that the claim quotes are not in the source"
    SLIGHT_EVIDENCE = "evidence_too_slight", "The quoted evidence is too slight to show anything"
    UNSURE = "checker_unsure", "An on-device checker is unsure"
    DOUBT = "doubt_stated", "A checker says supported, but has a doubt"
    SAME_MODEL = "same_model", "Both verdicts come from the same model"
    ONE_CHECKER = "one_checker", "Only one model read this claim"
    EXCERPTS_ONLY = "excerpts_only", "No evidence in the excerpts, but the rest of the source was not read"
    UNREAD_PAGES = "unread_pages", "No evidence in the text, but some pages had no text to read"
    RECOGNISED_TEXT = (
        "recognised_text",
        "The text was read from a picture, so compare it with the picture",
    )
    UNSURE_TABLE = "table_unsure", "The evidence is in a table whose columns could not be read for sure"
    CITATION_NOT_SUPPORTING = (
        "citation_not_supporting",
        "The cited source does not support it, but another does",
    )
    CITATION_UNAVAILABLE = "citation_unavailable", "No evidence was found, and its citation could not be read"
    CITATION_CHANGED = "citation_changed", "It was approved or waived with another citation"
    SOURCES_CONFLICT = "sources_conflict", "Two passages conflict with each other"
    HIGH_RISK = "high_risk", "Marked high-risk, so a person must read it"
    DISPUTED = "disputed", "Reviewers disagree, so an expert must rule"
    REFERRED = "referred", "Sent to an expert"
    REOPENED = "reopened", "Reopened for a new decision"
    REJECTED_BEFORE = "rejected_before", "A person rejected these same words before"
    DECISION_CONFLICT = "decision_conflict", "New evidence conflicts with the earlier decision"
    LAPSED = "decision_lapsed", "An earlier decision no longer holds"
    STILL_FAILING = "still_failing", "It still fails after three rewrites, so an expert must rule"
    SPOT_CHECK = "spot_check", "Spot check"
    SECOND_OPINION = "second_opinion", "Second opinion"


class Queue(Worded):
    """The list in which a claim is found on the Review page."""

    EXPERT = "expert", "For experts"
    WAITING = "waiting", "To review"
    AGREED = "agreed", "Agreed"
    DECIDED = "decided", "Decided"
