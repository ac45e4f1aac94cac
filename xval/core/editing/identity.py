"""Which claims of a new version are the claims of earlier ones."""

from collections.abc import Mapping, Sequence

from xval.core.cases import Claim, words_key
from xval.core.checks import Entry
from xval.core.editing.matching import Matches, match


def identified(new: Sequence[Entry], old: Sequence[Entry], past: Mapping[str, int]) -> list[Entry]:
    """The sentences or listed claims in `new`, each with the id of the claim that it continues, if any.

    `old` are those of the last version, and `past` has an id for the `words_key` of all that the check has held.
    The same words come first, also if they were taken out for a while, and then a rewording.
    """
    words, old_words = ([words_key(entry.claim.text) for entry in entries] for entries in (new, old))
    matches, transfers = _match(old, new)
    ids: list[int | None] = [None] * len(new)
    taken = set()
    for candidates in (
        [
            old[at].id if at is not None and old_words[at] == key else None
            for at, key in zip(matches, words, strict=True)
        ],
        [past.get(key) for key in words],
        [None if at is None else old[at].id for at in matches],
    ):
        for position, id in enumerate(candidates):
            if id and not ids[position] and id not in taken:
                ids[position] = id
                taken.add(id)
    entries = [entry._replace(id=id) for entry, id in zip(new, ids, strict=True)]
    for was, now in transfers:
        if giver := old[was].id:
            entries[now] = entries[now]._replace(draws_on=(*entries[now].draws_on, giver))
    return entries


def with_added_claims(
    sentences: Sequence[Entry], added: Sequence[Entry], old: Sequence[Entry]
) -> list[Entry]:
    """Each sentence followed by the claims added under it, and last those added to the draft as a whole.

    The claims under a sentence that was joined to another go under that one.
    """
    homes: dict[int | None, int] = {sentence.id: at for at, sentence in enumerate(sentences) if sentence.id}
    if any(entry.part_of and entry.part_of not in homes for entry in added):
        for was, now in _match(old, sentences).pairs:
            if sentences[now].id:
                homes.setdefault(old[was].id, now)
    texts = {entry.id: entry.claim.text for entry in old}
    groups = [[sentence] for sentence in sentences]
    for entry in added:
        if entry.part_of in homes:
            group = groups[homes[entry.part_of]]
            sentence = group[0]
            if not entry.split or words_key(texts.get(entry.part_of, "")) == words_key(sentence.claim.text):
                group.append(entry._replace(span=sentence.span, part_of=sentence.id))
    return [entry for group in groups for entry in group] + [entry for entry in added if not entry.part_of]


def merge_added(before: Sequence[Entry], theirs: Sequence[Entry], mine: Sequence[Entry]) -> list[Entry]:
    """Added claims as a colleague left them, with my additions, rewordings and removals. A rewording is never lost."""
    then: dict[int | None, Claim] = {entry.id: entry.claim for entry in before}
    # A split claim that I put back is mine from then on, and no longer goes with its sentence's words.
    changed = [entry._replace(split=False) for entry in mine if then.get(entry.id) != entry.claim]
    gone = then.keys() - {entry.id for entry in mine}
    merged = {e.id: e for e in theirs if e.id not in gone or e.claim != then[e.id]}
    extra = []
    for entry in changed:
        if entry.id and (entry.id not in merged or merged[entry.id].claim == then.get(entry.id)):
            merged[entry.id] = entry
        else:
            extra.append(entry._replace(id=None))
    distinct = {(entry.part_of, entry.claim): entry for entry in [*extra, *merged.values()]}
    return [entry for entry in [*merged.values(), *extra] if distinct[entry.part_of, entry.claim] is entry]


def _match(old: Sequence[Entry], new: Sequence[Entry]) -> Matches:
    return match([entry.claim.text for entry in old], [entry.claim.text for entry in new])
