"""The form on the Check page."""

from xval.ui.check_form.fetching import Places, with_pages
from xval.ui.check_form.fields import inputs
from xval.ui.check_form.keeping import save
from xval.ui.check_form.reading import submission
from xval.ui.check_form.state import (
    clear,
    discard,
    load_example,
    note_saved,
    offer_forms_put_aside,
    start_with_draft,
    version_being_edited,
)

__all__ = [
    "Places",
    "clear",
    "discard",
    "inputs",
    "load_example",
    "note_saved",
    "offer_forms_put_aside",
    "save",
    "start_with_draft",
    "submission",
    "version_being_edited",
    "with_pages",
]
