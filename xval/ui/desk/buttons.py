"""A button of the desk. Its data attributes tell the script what to do when it is pressed."""

from typing import Literal, NamedTuple

from xval.core.text.markup import escape
from xval.core.translation import say


class Question(NamedTuple):
    """What an action asks for before it is sent. The fields are those of desk.html, parted by spaces."""

    ask: str = ""
    fields: str = ""
    needs: str = ""


def button(
    do: str,
    label: str,
    key: str = "",
    question: Question | None = None,
    *,
    kind: Literal["browses", "saves", "decides"] = "decides",
    leads: Literal["", "skipping", "deciding"] = "",
    primary: bool = False,
    enabled: bool = True,
    hint: str = "",
    **data: object,
) -> str:
    """What `decides`, or only `saves` or opens a dialog that does, needs a name.

    `leads` says which claim will come next.
    """
    data |= {
        "do": do,
        "key": key,
        "leads": leads,
    }
    data |= question._replace(ask=say(question.ask))._asdict() if question else {}
    data |= {"decides": kind == "decides", "signed": kind != "browses"}
    named = {f"data-{name.replace('_', '-')}": value for name, value in data.items()}
    named |= {
        "aria-keyshortcuts": key,
        "title": hint,
        "class": primary and "primary",
        "disabled": not enabled,
    }
    attributes = " ".join(f'{name}="{escape(value)}"' for name, value in named.items() if value)
    shown = f'<kbd aria-hidden="true">{key}</kbd>' if key else ""
    return f"<button {attributes}>{escape(label)}{shown}</button>"
