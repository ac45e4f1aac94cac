"""A button that copies a text in one press."""

import streamlit as st

from xval.core.translation import say

# navigator.clipboard is missing where a team's server is reached over plain http.
_JS = """
export default function ({ parentElement, data }) {
  const [button, status, field] = parentElement.querySelectorAll("button, span, textarea");
  button.textContent = data.label;
  button.onclick = () => {
    field.value = data.text;
    field.hidden = false;
    field.select();
    status.textContent = document.execCommand("copy") ? data.done : data.refused;
    field.hidden = true;
    button.focus();
  };
}
"""
_CSS = """
button { font: inherit; font-size: 0.9rem; padding: 0.42rem 0.8rem; border: 0; border-radius: 0.5rem; cursor: pointer;
         color: #fff; background: var(--st-primary-color); }
span { margin-left: 0.4rem; font-size: 0.9rem; }
"""
_HTML = '<button type="button"></button><span role="status"></span><textarea hidden readonly></textarea>'
_component = st.components.v2.component("copy", html=_HTML, css=_CSS, js=_JS)


def button(label: str, text: str) -> None:
    words = {"label": label, "done": say("Copied."), "refused": say("The browser did not allow it.")}
    _component(key=f"copy-{label}", data={**words, "text": text}, width="content")
