"""How many requests a provider gets at once. All runs and users of a process share it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Throttle:
    """A 429 halves the number of slots and pauses new requests. Each success gives a slot back."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._active = 0
        self._withheld = 0
        self._paused_until = 0.0

    @contextmanager
    def slot(self, slots: int) -> Iterator[None]:
        with self._changed:
            while self._active >= max(1, slots - self._withheld) or time.monotonic() < self._paused_until:
                self._changed.wait(0.1)
            self._active += 1
        try:
            yield
        finally:
            with self._changed:
                self._active -= 1
                self._changed.notify_all()

    def back_off(self, slots: int, seconds: float) -> None:
        with self._changed:
            self._withheld = slots - max(1, (slots - self._withheld) // 2)
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def recover(self) -> None:
        with self._changed:
            self._withheld = max(0, self._withheld - 1)


_throttles: dict[tuple[str, str], Throttle] = {}


def throttle_for(provider: str, endpoint: str) -> Throttle:
    return _throttles.setdefault((provider, endpoint), Throttle())
