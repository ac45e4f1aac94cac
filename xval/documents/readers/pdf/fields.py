"""Puts what was filled into a form among the words of its page."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from xval.documents.readers.pdf.annotations import Field
from xval.documents.readers.pdf.page import Box, Word
from xval.documents.readers.symbols import CHECKED, UNCHECKED


def with_fields(words: Sequence[Word], fields: Sequence[Field]) -> list[Word]:
    """A field joins the line of its label, which is beside it or else above it."""
    turn = Counter(word.turn or 0 for word in words).most_common(1)[0][0] if words else 0
    labels = [word for word in words if word.turn == turn]
    lines: defaultdict[int, list[Word]] = defaultdict(list)
    for word in words:
        lines[word.line].append(word)
    beneath: list[Word] = []
    for text, place in sorted(
        fields, key=lambda field: (-field.box.turned(turn).top, field.box.turned(turn).left)
    ):
        box = place.turned(turn)
        beside = _label_beside(labels, box, text in (CHECKED, UNCHECKED))
        label = beside or _label_above(labels, box)
        size = label.size if label else 10
        baseline = beside.baseline if beside else max(box.bottom, box.top - 1.1 * size)
        right = min(box.right - 1.5, box.left + 1.5 + 0.55 * size * len(text))
        word = Word(
            text,
            box.left + 1.5,
            right,
            baseline,
            size,
            False,
            turn,
            label.line if label else 0,
            [place] * len(text),
        )
        if beside:
            own = lines[word.line]
            before = [
                at
                for at, other in enumerate(own)
                if other.left < word.left and abs(other.baseline - baseline) < size / 2
            ]
            own.insert(before[-1] + 1 if before else own.index(beside), word)
        else:
            beneath.append(word)
    return sorted([*(word for own in lines.values() for word in own), *beneath], key=lambda word: word.line)


def _label_beside(words: Sequence[Word], box: Box, is_tick_box: bool) -> Word | None:
    """A tick box belongs to the nearer word, and text to the word before it."""

    def distance(word: Word) -> tuple[bool, float]:
        is_after = word.left >= box.left
        return is_after and not is_tick_box, word.left - box.right if is_after else box.left - word.right

    level = [word for word in words if box.bottom - 1 < word.baseline + 0.3 * word.size < box.top + 1]
    outside = [
        word for word in level if word.right < box.left + word.size or box.right - word.size < word.left
    ]
    label = min(outside, key=distance, default=None)
    return label if label and not (distance(label)[0] and distance(label)[1] > 2 * label.size) else None


def _label_above(words: Sequence[Word], box: Box) -> Word | None:
    above = [word for word in words if word.baseline > (box.top + box.bottom) / 2]
    return min(
        above,
        key=lambda word: word.baseline - box.top + max(0, word.left - box.right, box.left - word.right),
        default=None,
    )
