"""Errors by cause. Each message is written for an editor and is safe to show as it is."""


class XvalError(Exception):
    """Something that the user can understand and act on."""


class InputError(XvalError, ValueError):
    """The input is empty, unreadable, ambiguous or past a limit."""


class EmptyInputError(InputError):
    """A source, the claims or the draft is missing."""


class SetupError(XvalError):
    """A key, a model or a setting is missing or wrong."""


class StoreError(XvalError):
    """The database could not be read or written. Nothing was half saved."""


class NotAllowedError(XvalError):
    """This person may not see or do that."""


class HaltedError(XvalError):
    """The work stops here and can be resumed: it was cancelled, or the spending limit is reached."""
