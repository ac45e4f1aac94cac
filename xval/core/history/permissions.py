"""What a person may do with a claim as it stands."""

from xval.core.access.people import Person
from xval.core.history.log import Action, Step
from xval.core.history.settlement import ClaimState
from xval.core.translation import say
from xval.core.verdicts import Queue, Verdict


def may_rule(person: Person, state: ClaimState) -> bool:
    return person.is_expert and (state.queue == Queue.EXPERT or state.standing.ruling is not None)


def is_party(person: Person, state: ClaimState) -> bool:
    """They voted on it or referred it, so a verdict of theirs is a ruling only when they say so."""
    referrers = {step.person for step in state.standing.all(Action.REFER)}
    return person.id in state.standing.votes or person.id in referrers


def objections(person: Person, state: ClaimState) -> list[Step]:
    """What holds the claim back that is not this person's to withdraw, oldest first."""
    rejections = state.standing.rejections_by_others(person.id)
    return sorted([*rejections, *state.standing.all(Action.REFER)], key=lambda step: step.id)


def refusal(person: Person, state: ClaimState, action: Action) -> str:
    """Why the person may not take this step, or "" if they may."""
    standing, with_experts = state.standing, state.queue == Queue.EXPERT
    rejections = standing.rejections_by_others(person.id)
    contradictions = [step for step in rejections if step.verdict == Verdict.CONTRADICTED]
    match action:
        case Action.WAIVE if with_experts:
            return say("This claim is with the experts: it can be waived once they rule.")
        case Action.WAIVE if contradictions:
            return say(
                "{name} found this contradicted. Change it, remove it, or ask an expert.",
                name=contradictions[0].name,
            )
        case Action.WAIVE if any(
            step.verdict == Verdict.CONTRADICTED and step.person != person.id
            for step in state.rejected_elsewhere
        ):
            return say("A colleague found these same words contradicted. Give a verdict, or ask an expert.")
        case Action.REOPEN if not person.is_expert and (with_experts or standing.ruling):
            return say("Only an expert can lift a ruling, a referral or a dispute.")
        case Action.REOPEN if not person.is_expert and rejections:
            return say(
                "{name} rejected this claim. If you differ, give your own verdict.", name=rejections[0].name
            )
        case Action.REMOVE if not person.is_expert and (held := objections(person, state)):
            return say(
                "{step}. The draft still says it. Change the draft first, or ask an expert.",
                step=held[-1].in_words,
            )
        case Action.NOT_HIGH_RISK if not person.is_expert and any(
            mark.person != person.id for mark in standing.all(Action.HIGH_RISK)
        ):
            return say("Only an expert, or whoever marked it, can take the high-risk mark off.")
        case Action.ASK_BACK if not (person.is_expert and standing.all(Action.REFER)):
            return say("Only an expert can ask back, and only while the claim is referred.")
        case Action.SHARE | Action.UNSHARE if is_guest(person, state):
            return say("This claim was shared with you. Only those whose work it is can say who sees it.")
    return ""


def is_guest(person: Person, state: ClaimState) -> bool:
    shared = any(share.recipient == person.id for share in state.shares)
    return shared and person.id not in (state.case.private_to, state.case.created_by)
