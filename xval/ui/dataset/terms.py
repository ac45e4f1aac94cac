"""The page's words for codes that have none of their own."""

from xval.core.history.log import Action
from xval.core.translation import say


def languages() -> dict[str, str]:
    return {"en": say("English"), "ko": say("Korean"), "other": say("Another language")}


def ways_of_deciding() -> dict[Action, str]:
    return {
        Action.APPROVE: say("Approved"),
        Action.CHOOSE: say("Chosen"),
        Action.OVERRIDE: say("Overridden"),
        Action.BULK: say("Bulk approval"),
        Action.RULE: say("Expert ruling"),
        Action.IMPORT: say("Imported"),
        Action.ELSEWHERE: say("Checked elsewhere"),
    }
