"""Hands what the person does at the desk to the workflows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from xval.core.history.log import Action, ErrorKind, Means
from xval.core.source import Excerpt, Span
from xval.core.translation import say, to_say
from xval.core.verdicts import Verdict
from xval.ui import access, session
from xval.ui.desk import originals
from xval.ui.desk.decision_bar import REJECTIONS
from xval.ui.desk.sitting import Dialog, Sitting
from xval.workflows.checking import check
from xval.workflows.dataset import labelling
from xval.workflows.reviewing import deciding, editing, excusing, undoing, versions
from xval.workflows.reviewing.desk import Desk
from xval.workflows.reviewing.steps import Receipt
from xval.workflows.workspace import Workspace

Event = dict[str, Any]

OUT_OF_DATE = to_say("Nothing was saved: that screen was out of date. Look again, then decide.")
_WORDS_NOT_SAVED = to_say(
    "The words that you marked in the claim were not saved: they go only with a rejection."
)
_STAY = (Action.REOPEN, Action.NOTE, "reword")  # the claim is still there to be decided


class Route(NamedTuple):
    """How a page moves from claim to claim."""

    onward: Callable[[Desk, bool], int | None]  # the flag: the claim was just decided, and not only skipped
    place_of: Callable[[int], int | None]  # for a case's id
    desks_of: Callable[[Sequence[int]], list[Desk]] = lambda _: []  # for claims' ids, as they were shown


def handle(event: Event, sitting: Sitting, route: Route) -> None:
    do, desk = event["do"], sitting.shown.get(event["token"])
    if desk and not sitting.place and (do != "refresh" or event["atWork"]):
        sitting.go(route.place_of(desk.case.id))  # so that the end of a run does not take them elsewhere
    asked_about = sitting.replaced if "was" in event else sitting.rejected
    if do == "refresh" or (do == "kind" and not asked_about):  # a doubled key leaves the first one's message
        return
    sitting.message = "", "info"
    access.take_name(event["name"])
    workspace = session.workspace()
    if do == "kind" or event.get("decides"):
        sitting.rejected = sitting.replaced = None
    if do == "kind" and asked_about:
        _say_what_was_wrong(workspace, event, asked_about, sitting)
    elif do == "undo":
        _undo(workspace, sitting, route)
    elif do == "back":
        sitting.go_back()
    elif do == "select":
        sitting.go(int(event["claim"]))
    elif desk:
        _on_claim(workspace, event, replace(desk, person=workspace.person), sitting, route)
    else:
        sitting.message = say(OUT_OF_DATE), "error"


def _say_what_was_wrong(workspace: Workspace, event: Event, desk: Desk, sitting: Sitting) -> None:
    if "was" in event:
        sitting.accept(labelling.reject_old_wording(workspace, desk, Verdict(event["was"])))
        sitting.rejected = desk
    else:
        sitting.accept(labelling.set_error_kind(workspace, desk, ErrorKind(event["errorKind"])))


def _on_claim(workspace: Workspace, event: Event, desk: Desk, sitting: Sitting, route: Route) -> None:
    do, version_id = event["do"], desk.state.facts.version_id or 0
    several = route.desks_of([int(id) for id in event["picked"]]) or [desk]
    match do:
        case "skip":
            sitting.go(route.onward(desk, False) or sitting.place)
        case "search":
            again = event["search"] == sitting.browsing.search
            sitting.browsing.search = event["search"]
            sitting.browsing.hit = sitting.browsing.hit + 1 if again else 0
        case "more":
            sitting.browsing.opened.append((event["source"], int(event["offset"])))
        case "pdf":
            sitting.pages = originals.whole_pages(desk, _marks(event, desk))
        case "add_source" | "details" | "record":
            sitting.dialog = Dialog(do, several, event["note"], Means(event["how"]))
        case "rule":
            sitting.ruling_on = desk.case.id
        case "sign_off":
            sitting.accept(versions.sign_off(workspace, version_id, int(event["revision"])))
        case "adopt":
            explanation = desk.claim.reviews[int(event["seat"])].explanation_in_words
            sitting.accept(deciding.act(workspace, desk, Action.NOTE, explanation))
        case "add_claim":
            sitting.accept(
                editing.add_claim(workspace, version_id, event["wording"], desk.claim), event["id"]
            )
            sitting.has_added = True
        case Action.READ_WHOLE | Action.CHECK_ANYWAY:
            check.check_again(workspace, version_id, desk.claim.id, Action(do))
        case Action.HIGH_RISK | Action.NOT_HIGH_RISK | Action.SHARE | Action.UNSHARE:
            whom = event.get("person") or event["colleague"]
            receipt = deciding.act(workspace, desk, Action(do), "", whom)
            sitting.accept(receipt, event["id"] if do == Action.SHARE else "")
        case _:
            receipt = _decide(workspace, event, several, as_expert=sitting.ruling_on == desk.case.id)
            sitting.accept(_telling_of_lost_words(receipt, event, desk), event["id"])
            sitting.ruling_on = None
            sitting.rejected = desk if receipt.saved and _rejects(do, desk) else None
            is_replaced = receipt.saved and do in ("reword", Action.REMOVE) and not desk.state.label
            sitting.replaced = desk if is_replaced else None
            # After a blind decision the verdicts are revealed.
            if receipt.saved and not (receipt.attention or desk.blind or do in _STAY):
                sitting.go(None if event["picked"] else route.onward(desk, True))


def _decide(workspace: Workspace, event: Event, several: list[Desk], as_expert: bool) -> Receipt:
    do, note, desk = event["do"], event["note"], several[0]
    match do:
        case Action.WAIVE:
            return excusing.waive(workspace, several, note)
        case Action.ELSEWHERE:
            return excusing.check_elsewhere(workspace, several, Means(event["how"]), note)
        case "reword":
            return editing.reword_claim(workspace, desk, event["wording"])
        case Action.REMOVE:
            return editing.remove_claim(workspace, desk, note)
        case "renew":
            return deciding.renew(workspace, desk, note)
        case Action.REFER | Action.ASK_BACK | Action.SECOND_OPINION | Action.REOPEN | Action.NOTE:
            return deciding.act(workspace, desk, Action(do), note, event["colleague"])
    verdict, marks = Verdict(_chosen(do, desk)), _marks(event, desk)
    disputed = [Span(words["start"], words["end"]) for words in event["disputed"]]
    return deciding.decide(workspace, desk, verdict, note, marks, disputed=disputed, as_expert=as_expert)


def _marks(event: Event, desk: Desk) -> list[Excerpt]:
    texts, hashes = list(desk.sources.values()), list(desk.sources)
    return [
        Excerpt.of(texts, hashes.index(m["source_hash"]), Span(m["start"], m["end"])) for m in event["marks"]
    ]


def _chosen(do: str, desk: Desk) -> str:
    return desk.proposal if do == "approve" and desk.proposal else do


def _rejects(do: str, desk: Desk) -> bool:
    return _chosen(do, desk) in REJECTIONS


def _telling_of_lost_words(receipt: Receipt, event: Event, desk: Desk) -> Receipt:
    if _rejects(event["do"], desk) or event["do"] == "reword" or not (receipt.saved and event["disputed"]):
        return receipt
    return replace(receipt, message=f"{receipt.message} {say(_WORDS_NOT_SAVED)}")


def _undo(workspace: Workspace, sitting: Sitting, route: Route) -> None:
    if step := sitting.undoable:
        receipt = undoing.undo(workspace, step)
        sitting.accept(receipt)
        if (place := route.place_of(step.case_id or 0)) or (
            receipt.version_id and step.action == Action.REMOVE
        ):
            sitting.go(place)
