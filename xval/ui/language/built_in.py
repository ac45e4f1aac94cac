"""Streamlit's own words. It has no translations, so built_in.js replaces them in its controls."""

import json
from pathlib import Path

from xval.core.translation import say, to_say

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_WORDS = (
    # Uploads
    to_say("Upload"),
    to_say("Add files"),
    to_say("add icon"),
    to_say("Drag and drop a file here"),
    to_say("Drag and drop files here"),
    to_say("{size} per file"),
    to_say("{size} per file • {kinds}"),
    to_say("{kind} files are not allowed."),
    to_say("File must be {size} or smaller."),
    to_say("File is larger than {size}"),
    to_say("Only one file is allowed."),
    to_say("Upload failed"),
    to_say("Click to retry upload"),
    to_say("Cancel upload of {name}"),
    to_say("Remove {name}"),
    # Fields and lists
    to_say("Press Enter to apply"),
    to_say("Press Enter to submit form"),
    to_say("Press {key}+Enter to apply"),
    to_say("Press {key}+Enter to submit form"),
    to_say("Show password"),
    to_say("Hide password"),
    to_say("Clear value"),
    to_say("Clear all"),
    to_say("Clear date"),
    to_say("Choose date"),
    to_say("yyyy"),
    to_say("mm"),
    to_say("dd"),
    to_say("Increment"),
    to_say("Decrement"),
    to_say("Number is outside the allowed range. Please enter a value between {least} and {most}."),
    to_say("Number is below the allowed range. Please enter a value greater than or equal to {least}."),
    to_say("Choose an option"),
    to_say("Choose options"),
    to_say("Choose or add an option"),
    to_say("Choose or add options"),
    to_say("No options to select"),
    to_say("Add: {text}"),
    to_say("No results"),
    to_say("Select all"),
    to_say("Select {count} matches"),
    to_say("You can only select up to {count} options. Remove an option first."),
    to_say("Selected values"),
    to_say("Open"),
    to_say("Close"),
    to_say("Help for {label}"),
    to_say("Pagination"),
    to_say("Next page"),
    to_say("Previous page"),
    to_say("Page {number}"),
    # Tables and charts
    to_say("Show data"),
    to_say("Show chart"),
    to_say("Show/hide columns"),
    to_say("Download as PNG"),
    to_say("Download as CSV"),
    to_say("Search"),
    to_say("Fullscreen"),
    to_say("Close fullscreen"),
    # Around the page
    to_say("Skip to main content"),
    to_say("Main menu"),
    to_say("{count} more"),
    to_say("Theme"),
    to_say("System"),
    to_say("Light"),
    to_say("Dark"),
    to_say("Print"),
    to_say("Record screen"),
    to_say("Made with Streamlit {version}"),
    to_say("Copy version to clipboard"),
    to_say("Page not found"),
    to_say("The page that you have requested does not seem to exist. Running the app's main page."),
    to_say("Connection error"),
)
# These send the reader to the wrong place, in English too.
_ABOUT_A_LOST_CONNECTION = (
    "Streamlit server is not responding. Are you connected to the internet?",
    "Is Streamlit still running? If you accidentally stopped Streamlit, just restart it in your terminal:",
)


def script() -> str:
    words = {english: own for english in _WORDS if (own := say(english)) != english}
    words |= dict.fromkeys(
        _ABOUT_A_LOST_CONNECTION,
        say("xval is not answering. If it was stopped, start it again. This page then goes on by itself."),
    )
    return _SCRIPT.replace("WORDS", json.dumps(words).replace("<", "\\u003c"))
