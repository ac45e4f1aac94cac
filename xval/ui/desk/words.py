"""The words of desk.html and of the scripts. The scripts fill in the named values."""

from xval.core.translation import say, to_say
from xval.ui.desk.events import OUT_OF_DATE

_WORDS = {
    "story": to_say("The text and its claims"),
    "source": to_say("Source text"),
    "search": to_say("Search the source"),
    "searchHint": to_say("Search the source (F)"),
    "original": to_say("The original page"),
    "name": to_say("Your name, for the record"),
    "nameHint": to_say("Your name"),
    "askName": to_say("Type your name. Your decisions are saved under it."),
    "wording": to_say("Wording"),
    "note": to_say("Note"),
    "noteHint": to_say("Note or reason (N)"),
    "noteStays": to_say("Your note stays: {note}"),
    "how": to_say("How it was checked"),
    "howOther": to_say("How? Not said"),
    "howCall": to_say("In a call"),
    "howEmail": to_say("By e-mail"),
    "howPage": to_say("On a page"),
    "record": to_say("Add my record…"),
    "colleague": to_say("Colleague"),
    "viewerHint": to_say("Who may see it"),
    "expertHint": to_say("Which expert (optional)"),
    "evidence": to_say("Your evidence: {words}"),
    "wrongWords": to_say("If you reject it, the wrong words saved are: {words}"),
    "picked": to_say("{count} selected"),
    "unpick": to_say("Select none"),
    "clear": to_say("Clear"),
    "save": to_say("Save"),
    "leave": to_say("Leave it"),
    "close": to_say("Close"),
    "saving": to_say("Saving…"),
    "silence": to_say("The server has not answered, so this may not be saved. Check that xval is running."),
    "outOfDate": OUT_OF_DATE,
}


def words() -> dict[str, str]:
    return {name: say(message) for name, message in _WORDS.items()}
