"""The form on the Check page."""

from xval.ui.check_form.fetching import Places, with_pages
from xval.ui.check_form.fields import inputs
from xval.ui.check_form.reading import submission
from xval.ui.check_form.state import clear, load_example, note_saved, start_with_draft, version_being_edited

__all__ = [
    "Places",
    "clear",
    "inputs",
    "load_example",
    "note_saved",
    "start_with_draft",
    "submission",
    "version_being_edited",
    "with_pages",
]
