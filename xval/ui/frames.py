"""Shows pandas tables as HTML. Streamlit's own grid cuts long text off, and its menus are in English."""

from collections.abc import Iterable, Sequence

import pandas as pd
import streamlit as st

from xval.core.text.markup import escape

_JS = """
export default function ({ parentElement, data, setTriggerValue }) {
  const holder = parentElement.querySelector(".xval-frame");
  holder.innerHTML = data;
  holder.onclick = (event) => {
    const button = event.target.closest("button[value]");
    if (button) setTriggerValue("pressed", button.value);
  };
}
"""
_CSS = """
.xval-frame { overflow-x: auto; }
.xval-frame button { font: inherit; color: inherit; background: none; cursor: pointer; white-space: nowrap;
                     padding: 0.1rem 0.6rem; border: 1px solid rgb(128 128 128 / 0.4); border-radius: 0.5rem; }
.xval-frame a:not(:hover) { text-decoration: none; }
.xval-frame button:hover { background: rgb(128 128 128 / 0.14); }
"""
_with_buttons = st.components.v2.component(
    "frame", html='<div class="xval-frame"></div>', css=_CSS, js=_JS, isolate_styles=False
)


class Html(str):
    """A cell that is HTML already. Every other is escaped."""


def show(frame: pd.DataFrame) -> None:
    st.html(_as_html(frame))


def show_with_buttons(frame: pd.DataFrame, key: str) -> str | None:
    """The value of the `button` in it that has just been pressed, if any."""
    pressed: str | None = _with_buttons(key=key, data=_as_html(frame), on_pressed_change=lambda: None).pressed
    return pressed


def button(label: str, value: object) -> Html:
    return Html(f'<button type="button" value="{escape(value)}">{escape(label)}</button>')


def bar(share: float, words: str) -> Html:
    """The words on a bar of that share of the cell's width."""
    fill = f"linear-gradient(to right, rgb(61 127 224 / 0.28) {share:.1%}, transparent {share:.1%})"
    style = f"background: {fill}; min-width: 7rem; padding-left: 0.3rem; white-space: nowrap"
    return Html(f'<div style="{style}">{escape(words)}</div>')


def _as_html(frame: pd.DataFrame) -> str:
    def cell(value: object) -> str:
        # pandas would write a line end as a backslash and a letter.
        return (value if isinstance(value, Html) else escape(value)).replace("\n", "&#10;").replace("\t", " ")

    return str(
        frame.map(cell).rename(columns=escape).to_html(index=False, escape=False, border=0, classes="xval")
    )


def of(header: Sequence[str], rows: Iterable[Sequence[object]]) -> pd.DataFrame:
    """Its cells stay as they are given, so that `Html` is not turned into plain text."""
    return pd.DataFrame(list(rows), columns=list(header), dtype=object)
