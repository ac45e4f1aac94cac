"""Runs the page again when the connection comes back.

A restarted server knows neither the callbacks nor the fragments of an open page, and would ignore the next press.
"""

import streamlit as st

_SCRIPT = """
export default function ({ setTriggerValue }) {
  const app = document.querySelector('[data-testid="stApp"]');
  const watcher = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("connected", Date.now());
  });
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => watcher.disconnect();
}
"""
_component = st.components.v2.component("reconnecting", js=_SCRIPT)


def watch() -> None:
    """Call this outside any fragment."""
    _component(key="reconnecting", on_connected_change=lambda: None)
