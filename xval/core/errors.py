"""Errors by cause. Each message is written for an editor and is safe to show as it is."""

from xval.core.translation import say


class XvalError(Exception):
    """Something that the user can understand and act on.

    It takes a message with named values, or a `Notice`, and is put in the reader's language when it is shown.
    """

    def __init__(self, message: object = "", /, **values: object) -> None:
        super().__init__(message)
        self.values = values

    def __str__(self) -> str:
        message = self.args[0]
        return say(message, **self.values) if isinstance(message, str) else str(message)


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
