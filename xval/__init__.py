"""Check claims against their sources."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xval.core.errors import InputError, XvalError
    from xval.core.evidence.anchoring import Anchor, anchor
    from xval.core.result import Result
    from xval.core.source import Source
    from xval.workflows.api import check, check_draft
    from xval.workflows.fetching.reading import read_draft, read_source

__all__ = [
    "Anchor",
    "InputError",
    "Result",
    "Source",
    "XvalError",
    "anchor",
    "check",
    "check_draft",
    "read_draft",
    "read_source",
]

# Loaded on first use, so that `xval --help` does not wait for the engine.
_HOMES = {
    "Anchor": "core.evidence.anchoring",
    "anchor": "core.evidence.anchoring",
    "InputError": "core.errors",
    "XvalError": "core.errors",
    "Result": "core.result",
    "Source": "core.source",
    "read_source": "workflows.fetching.reading",
    "read_draft": "workflows.fetching.reading",
    "check": "workflows.api",
    "check_draft": "workflows.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'xval' has no attribute {name!r}")
    return getattr(import_module(f"xval.{_HOMES[name]}"), name)
