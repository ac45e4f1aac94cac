"""Which failures pause a run instead of failing its claims, and what the editor is told."""

from datetime import timedelta

from xval.checkers.messages import Prompt, Reply
from xval.checkers.providers.context import context_needed
from xval.checkers.roster import Checker
from xval.core.clock import now
from xval.core.notices import Code, Notice, notice
from xval.core.verdicts import Failure

# These may be one request's own. In a second request, with no answer in between, they are the provider's.
OUTAGES = (Failure.SERVER_ERROR, Failure.TIMEOUT, Failure.CONNECTION, Failure.BAD_RESPONSE)
SHARED = (*OUTAGES, Failure.UNKNOWN_MODEL)
_OF_THE_ACCOUNT = (Failure.AUTHENTICATION, Failure.DAILY_QUOTA, Failure.NO_CREDIT, Failure.RATE_LIMIT)

# Seconds until a server tries again, where nothing tells when the cause is mended. A refusal costs nothing.
_AFTER_AN_OUTAGE = 60
_AFTER_A_REFUSAL = 600


def pauses_at_once(checker: Checker, failure: Failure) -> bool:
    return failure in _OF_THE_ACCOUNT or (failure == Failure.SMALL_CONTEXT and checker.provider.is_local)


def pause_notice(checker: Checker, prompt: Prompt, reply: Reply, seconds: float) -> Notice:
    """Its value `until` says when trying again is worth it. Without one, a person has to act first."""
    assert reply.problem
    provider, wait = checker.provider, reply.limits.wait
    failure, detail = reply.problem
    about = {"provider": provider.label, "console": provider.console, "detail": detail or failure}
    match failure:
        case Failure.AUTHENTICATION:
            return notice(Code.KEY_REFUSED, **about, variable=provider.key_variable)
        case Failure.DAILY_QUOTA if wait > _AFTER_A_REFUSAL:  # Google may also name the minute's wait
            return notice(Code.DAILY_QUOTA_UNTIL, **about, **_after(wait))
        case Failure.DAILY_QUOTA:
            return notice(Code.DAILY_QUOTA, **about, **_after(_AFTER_A_REFUSAL))
        case Failure.NO_CREDIT:
            return notice(Code.NO_CREDIT, **about, **_after(_AFTER_A_REFUSAL))
        case Failure.RATE_LIMIT:
            return notice(Code.NO_TURN, **about, **_after(max(wait, _AFTER_A_REFUSAL)))
        case Failure.SMALL_CONTEXT:
            return notice(Code.SMALL_CONTEXT, model=checker.model, tokens=context_needed(prompt))
        case Failure.UNKNOWN_MODEL:
            return notice(Code.UNKNOWN_MODEL, **about, model=checker.model)
        case Failure.TIMEOUT:  # each try may be charged for
            return notice(Code.TOO_SLOW, **about, seconds=seconds)
    return notice(Code.OUTAGE, **about, **_after(max(wait, _AFTER_AN_OUTAGE)))


def _after(seconds: float) -> dict[str, str]:
    until = now(-timedelta(seconds=seconds + 1))
    return {"until": until, "time": until}
