"""Subtitles and transcripts (SRT and WebVTT), as running text that keeps who spoke and when."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from xval.core.errors import InputError
from xval.core.source import Cue, Source
from xval.documents.layout import clean, require_short_enough

_TIME = r"(?:(\d{1,4}):)?(\d{1,3}):(\d{1,2})(?:[,.:](\d{1,3}))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-+>\s*{_TIME}")
_NO_SPEECH = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)\b")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_UNSEEN = re.compile(r"<(s|rt)>[^<]*</\1>")
_TAG = re.compile(r"(?i)</?(?:[biucv]|font|lang|ruby|span)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}")
_TURN = re.compile(r">>+\s*|[-–](?:\s+(?!\d)|(?=[^\W\d]))")  # another person speaks; "-5" is a figure
_LABEL = re.compile(r"([^\W\d_][^:.,!?]{0,39}|(?:Dr|Mr|Mrs|Ms|Prof|DR|MR|MS)\. [^:.,!?]{1,30}):(?:\s+|$)")
_SENTENCE_END = re.compile(r"(?:[.!?。…]|[가-힣][다요까죠])[\"”’')\]]*$")
_PAUSE_SECONDS = 10
_MOST_REPEATS = 3  # of a line in rolling captions
_PARAGRAPH_CHARACTERS = 400


class _Caption(NamedTuple):
    start: float
    end: float
    lines: list[tuple[str, str]]  # each one's voice and words


def read(data: bytes) -> Source:
    captions = _without_repeats(list(_captions(clean(data.decode()))))
    if not captions:
        raise InputError(
            "The file holds no subtitles with times. If it is plain text, rename it to end in .txt."
        )
    names = _speakers([words for caption in captions for _, words in caption.lines])
    text, speaker, ended, voiced = _Transcript(), "", 0.0, False
    for caption in captions:
        paused, ended = caption.start - ended > _PAUSE_SECONDS, caption.end
        for voice, words in caption.lines:
            turn = _TURN.match(words)
            words = words[turn.end() :] if turn else words
            if (label := _LABEL.match(words)) and label[1] in ({voice} if voice else names):
                named, words = label[1], words[label.end() :]
            else:
                named = voice
            # Words are put in nobody's mouth where the file does not say that the same person goes on.
            unknown = bool(turn) or (text.at_full_stop and (paused or voiced))
            now = named or ("" if unknown else speaker)
            text.add(words, caption.start, now, anew=now != speaker or (unknown and not named))
            speaker, paused, voiced = now, False, bool(voice)
    return Source("".join(text.pieces), cues=tuple(text.cues))


class _Transcript:
    """Each paragraph opens with its speaker's name, so that a passage can be read alone."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.cues: list[Cue] = []
        self.at_full_stop = True
        self._length = 0
        self._room = 0

    def add(self, words: str, seconds: float, speaker: str, anew: bool) -> None:
        if anew:
            self._room = -2 * _PARAGRAPH_CHARACTERS
        if not words:
            return
        gap = " "
        if not self.pieces or self._room < (0 if self.at_full_stop else -_PARAGRAPH_CHARACTERS):
            gap, self._room = "\n\n" if self.pieces else "", _PARAGRAPH_CHARACTERS
            words = f"{speaker}: {words}" if speaker else words
        if not self.cues or self.cues[-1][1:] != (seconds, speaker):
            self.cues.append(Cue(self._length + len(gap), seconds, speaker))
        self.pieces += [gap, words]
        self._length += len(gap) + len(words)
        self._room -= len(words)
        self.at_full_stop = bool(_SENTENCE_END.search(words[-10:]))
        require_short_enough(self._length)


def _captions(text: str) -> Iterator[_Caption]:
    lines = text.split("\n")
    timings = [(at, match) for at, line in enumerate(lines) if ">" in line and (match := _TIMING.match(line))]
    is_vtt, length = text.lstrip().startswith("WEBVTT"), 0
    for (at, timing), following in zip(timings, [*timings[1:], None], strict=False):
        body = lines[at + 1 : following[0] if following else None]
        # The last line is the next cue's number or name.
        is_name = is_vtt and len(body) > 1 and not body[-2].strip()
        if following and body and (body[-1].strip().isdecimal() or is_name):
            body.pop()
        blocks = [
            block
            for block in "\n".join(body).split("\n\n")
            if not (is_vtt and _NO_SPEECH.match(block.lstrip()))
        ]
        times = timing.groups("0")
        said = list(_lines("\n".join(blocks)))
        length += sum(len(words) for _, words in said)
        require_short_enough(length // _MOST_REPEATS)  # before the slow part
        yield _Caption(_seconds(*times[:4]), _seconds(*times[4:]), said)


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def _lines(body: str) -> Iterator[tuple[str, str]]:
    parts = ["", *_VOICE.split(re.sub(r"(?i)<br ?/?>|\\N", "\n", body))]
    for voice, said in zip(parts[::2], parts[1::2], strict=True):
        for line in _TAG.sub("", _UNSEEN.sub("", said)).split("\n"):
            if words := _plain(line):
                yield _plain(voice), words


def _plain(text: str) -> str:
    unescaped = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return " ".join(clean(unescaped).replace("\u200e", "").replace("\u200f", "").split())


def _without_repeats(captions: list[_Caption]) -> list[_Caption]:
    """Automatic captions roll: each shows the end of the one before. Elsewhere, a repeat was really said."""
    captions = [caption for caption in captions if caption.lines]
    repeats = [_repeated_words(before, after) for before, after in pairwise(captions)]
    if sum(map(bool, repeats)) * 2 <= len(repeats):
        return captions
    kept = captions[:1]
    for caption, repeated in zip(captions[1:], repeats, strict=True):
        lines = []
        for voice, line in caption.lines:
            words = line.split()
            lines += [(voice, " ".join(words[repeated:]))] if words[repeated:] else []
            repeated = max(0, repeated - len(words))
        kept.append(caption._replace(lines=lines))
    return kept


def _repeated_words(before: _Caption, after: _Caption) -> int:
    if after.start - before.end > 1 or before.lines[-1][0] != after.lines[0][0]:
        return 0
    words = [word for _, line in after.lines for word in line.split()]
    last_lines = before.lines[-4:]
    endings = (
        [word for _, line in last_lines[at:] for word in line.split()] for at in range(len(last_lines))
    )
    return next((len(ending) for ending in endings if words[: len(ending)] == ending), 0)


def _speakers(lines: list[str]) -> set[str]:
    """The labels that are names. "The point is:" is none, and nor is a lone "Warning:"."""
    spoken = (line[turn.end() :] if (turn := _TURN.match(line)) else line for line in lines)
    labels = Counter(match[1] for line in spoken if (match := _LABEL.match(line)))
    short = {label for label in labels if len(label.split()) <= 4}
    names = {label for label in short if not any(word[0].islower() for word in label.split()[:2])}
    names = {name for name in names if not re.search("[은는]$|니다$", name) or len(name) <= 3}
    if len(names) == 1:
        names = {name for name in names if name.isupper() or " " in name or not name.isascii()}
    return names | {label for label in short if labels[label] > 2}
