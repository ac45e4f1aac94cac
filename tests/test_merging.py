"""Two people's edits of one text, joined."""

import random
import time

import pytest

from tests.support import numbered
from xval.core.checks import Entry
from xval.core.drafts import draft_sentences
from xval.core.editing.identity import identified
from xval.core.editing.matching import match
from xval.core.editing.merging import ConflictError, merge_texts

A, B, C, D = (
    "The bridge opened in 1998.",
    "It carries 900 buses a day.",
    "The city paid for repairs.",
    "Tolls ended after the flood.",
)
KA, KB, KC = "다리는 1998년에 개통했다.", "하루 900대가 다닌다.", "시가 수리비를 냈다."


def conflicts_of(before, theirs, mine):
    try:
        merge_texts(before, theirs, mine, {})
    except ConflictError as error:
        return error.conflicts
    return []


@pytest.mark.parametrize(
    ("before", "deleted", "changed"),
    [
        (f"{A} {B} {C} {D}", f"{A} {C} {D}", f"{A} {C} {D} It carries 900 buses each day."),
        (f"{A} {B} {C}", f"{A} {C}", f"The bridge opened in 1998 and carries 900 buses a day. {C}"),
        (f"{A} {B} {C}", f"{B} {C}", f"The bridge opened in 1998 and carries 900 buses a day. {C}"),
        (f"{B} {A} {C}", f"{A} {C}", f"{A} The city paid for repairs, as it carries 900 buses a day."),
        (f"{C} It cost $9m. {D}", f"{C} {D}", f"The city paid for repairs ($9m). {D}"),
        (f"{A} {B} {C}", f"{A} {C}", f"{A} It carries buses. There are 900 a day. {C}"),
        (f"{A} {B} {C}", f"{A} {C}", f"{A} {B} {C} {B}"),
        (f"{KA} {KB} {KC}", f"{KA} {KC}", f"{KA} {KC} 하루에 900대가 다닌다."),
        (f"{KA} {KB} {KC}", f"{KA} {KC}", f"다리는 1998년에 개통했고 하루 900대가 다닌다. {KC}"),
    ],
)
def test_a_deleted_sentence_comes_back_in_no_form_without_a_choice(before, deleted, changed):
    for theirs, mine in ((deleted, changed), (changed, deleted)):
        (conflict,) = conflicts_of(before, theirs, mine)
        assert merge_texts(before, theirs, mine, {conflict: conflict.theirs}) == theirs
        assert merge_texts(before, theirs, mine, {conflict: conflict.mine}) == mine


@pytest.mark.parametrize(
    ("before", "one", "other", "merged"),
    [
        (f"# News\n\n{A} {B} {C}", f"# News\n\n{B} {C}", f"# News\n\n{A} {C}", f"# News\n\n{C}"),
        (f"{A} {B}", f"# News\n\n{A} {B}", B, f"# News\n\n{B}"),
        (f"{A} {B}", f"# News\n\n{A} {B}", f"{C} {A} {B}", f"# News\n\n{C} {A} {B}"),
        (f"{A} {B}", f"{A}\n\n{B}", f"{A} {C} {B}", f"{A} {C}\n\n{B}"),
        (f"- {A} {B}\n- {C}", f"- {B}\n- {C}", f"- {A} {B} {D}\n- {C}", f"- {B} {D}\n- {C}"),
        (f"1. {A}\n2. {B}\n3. {C}", f"1. {A}\n2. {C}", f"1. {A}\n2. {B}\n3. {C} {D}", f"1. {A}\n2. {C} {D}"),
        (
            "| x | 1 |",
            "| x | 1 |\n\nSource: ONS.",
            "| x | 1 |\n| y | 2 |",
            "| x | 1 |\n| y | 2 |\n\nSource: ONS.",
        ),
        (
            f"{A}\r\n\r\n{C}",
            f"{A}\r\n\r\n# New\r\n\r\n{C}",
            f"{A} {B}\r\n\r\n{C}",
            f"{A} {B}\r\n\r\n# New\r\n\r\n{C}",
        ),
        (f"Bridge news {A} {B}", f"Bridge news\n\n{A} {B}", f"Bridge news {A}", f"Bridge news\n\n{A}"),
        (A, A[:-1], f"{A} {B}", f"{A[:-1]}\n\n{B}"),
        (
            f"{A}\n\n{B}\n\n{C}\n\n{D}",
            f"{B}\n\n{A}\n\n{C}\n\n{D}",
            f"{A}\n\n{B}\n\n{D}\n\n{C}",
            f"{B}\n\n{A}\n\n{D}\n\n{C}",
        ),
        (
            f"{A}\n\n{B}\n\n{C}\n\n{D}",
            f"{D}\n\n{A}\n\n{B}\n\n{C}",
            f"{A}\n\n{C}\n\n{B}\n\n{D}",
            f"{D}\n\n{A}\n\n{C}\n\n{B}",
        ),
        (f"{A}\n\n{B}", f"{B}\n\n{A}", f"{A}\n\n{C} {B}", f"{C} {B}\n\n{A}"),
    ],
)
def test_lines_bullets_and_moves_of_both_are_kept(before, one, other, merged):
    assert merge_texts(before, one, other, {}) == merge_texts(before, other, one, {}) == merged


def test_two_lines_added_at_the_top_stay_two_lines():
    assert merge_texts(A, f"# News\n\n{A}", f"By Jane Roe\n\n{A}", {}) == f"By Jane Roe\n\n# News\n\n{A}"


def test_moves_that_contradict_each_other_need_a_choice():
    before, theirs, mine = f"{A} {B} {C} {D}", f"{B} {A} {C} {D}", f"{A} {C} {B} {D}"
    (conflict,) = conflicts_of(before, theirs, mine)
    assert [words.split("\n\n") for words in conflict] == [[A, B, C], [B, A, C], [A, C, B]]
    assert [merge_texts(before, theirs, mine, {conflict: words}) for words in conflict[1:]] == [theirs, mine]


class Writer:
    """Writes and edits drafts as (marker, sentences) blocks. Each word is used once, so that it can be traced."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.letters = "bcdfghklmnprstaeiou" if seed % 2 else [chr(0xAC00 + 28 * at) for at in range(399)]
        self.word_length = 7 if seed % 2 else 3

    def words(self, count):
        return " ".join("".join(self.chance.choices(self.letters, k=self.word_length)) for _ in range(count))

    def sentence(self):
        return self.words(5).capitalize() + "."

    def block(self):
        marker = self.chance.choice(["", "", "- ", "- ", "# "])
        if marker == "# ":
            return marker, [self.words(3).capitalize()]
        return marker, [self.sentence() for _ in range(self.chance.randint(1, 3))]

    def edited(self, blocks):
        chance, blocks = self.chance, [(marker, list(sentences)) for marker, sentences in blocks]
        for kind in chance.choices(
            ["delete", "add", "block", "move", "reword", "carry", "join", "split"], k=3
        ):
            marker, sentences = block = chance.choice([block for block in blocks if block[1]])
            at = chance.randrange(len(sentences))
            words = sentences[at].split()
            if kind == "delete":
                del sentences[at]
            elif kind == "block":
                blocks.insert(chance.randint(0, len(blocks)), self.block())
            elif kind == "move":
                blocks.remove(block)
                blocks.insert(chance.randint(0, len(blocks)), block)
            elif kind in ("reword", "carry"):
                sentences[at] = " ".join([words[0], self.words(1), *words[1:]])
                if kind == "carry" and marker != "# ":
                    blocks.insert(chance.randint(0, len(blocks)), ("", [sentences.pop(at)]))
            elif kind == "add" and marker != "# ":
                sentences.insert(chance.randint(0, len(sentences)), self.sentence())
            elif kind == "join" and at:
                sentences[at - 1 : at + 1] = [f"{sentences[at - 1][:-1]}, {sentences[at].lower()}"]
            elif kind == "split" and marker != "# " and len(words) > 4:
                sentences[at : at + 1] = [" ".join(words[:2]) + ".", " ".join(words[2:]).capitalize()]
        return blocks


def text_of(blocks):
    text, above = "", None
    for marker, sentences in blocks:
        if sentences:
            text += ("\n" if marker == above == "- " else "\n\n") + marker + " ".join(sentences)
            above = marker
    return text.lstrip()


def words_of(text):
    return {word.strip(".,#-").lower() for word in text.split()} - {""}


def entries_of(text):
    return [Entry(id, claim, span) for id, (span, claim, _) in enumerate(draft_sentences(text), 1)]


@pytest.mark.parametrize("seed", range(4))
def test_whatever_two_people_edit_nothing_is_lost_brought_back_or_run_together(seed):
    writer, clean = Writer(seed), 0
    for _ in range(100):
        blocks = [writer.block() for _ in range(8)]
        texts = [text_of(each) for each in (blocks, writer.edited(blocks), writer.edited(blocks))]
        conflicts = conflicts_of(*texts)
        merged = merge_texts(*texts, {conflict: writer.chance.choice(conflict[1:]) for conflict in conflicts})
        clean += not conflicts

        old, their, my = map(words_of, texts)
        shown = words_of(" ".join(words for conflict in conflicts for words in conflict))
        assert words_of(merged) - shown == ((their & my) | ((their | my) - old)) - shown

        versions = [{entry.claim.text: entry.id for entry in entries_of(text)} for text in texts]
        entries = identified(entries_of(merged), entries_of(texts[0]), {})
        now = {entry.claim.text: entry.id for entry in entries}
        assert len(now) == len(entries) and now.keys() <= {*versions[1], *versions[2]}
        assert all(
            now[text] == id for text, id in versions[0].items() if text in versions[1] and text in versions[2]
        )
        headings = {line for text in texts for line in text.splitlines() if line.startswith("# ")}
        assert {line for line in merged.splitlines() if "#" in line} <= headings
    assert clean > 50


def test_the_longest_draft_is_matched_quickly_when_every_sentence_is_moved_and_changed():
    old = numbered(2000)
    origins = random.Random(0).sample(range(2000), 2000)
    new = [old[at].replace("crates", "boxes") for at in origins]
    start = time.process_time()
    assert match(old, new).predecessors == origins
    assert time.process_time() - start < 1
