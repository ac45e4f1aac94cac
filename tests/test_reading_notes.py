from xval.core.reading_notes import reading_notes
from xval.core.source import LeftOut, Omission, Source, Span


def test_a_source_that_was_read_whole_has_no_notes():
    assert reading_notes(Source("It rose.")) == []


def test_each_gap_is_named_with_its_pages():
    source = Source(
        "a" * 100,
        page_starts=tuple(range(0, 100, 10)),
        unread_pages=(1, 3, 4, 5),
        recognised=(Span(55, 70),),
        unsure_tables=(Span(91, 95),),
        left_out=(Omission(LeftOut.PICTURES, 2), Omission(LeftOut.ATTACHMENTS, 1, ("a.zip",))),
        fetched_at="2024-03-05T09:30:00+00:00",
        archived_at="2020-01-02T03:04:00+00:00",
    )
    notes = reading_notes(source)
    expected = [
        "page 1, 3–5.",
        "page 6, 7 was",
        "page 10 are",
        "2 pictures, 1 attachment (a.zip)",
        "2020",
        "2024",
    ]
    assert all(words in note.words for words, note in zip(expected, notes, strict=True))
    assert [note.warns for note in notes] == [True] * 5 + [False]


def test_every_kind_of_omission_has_words():
    for kind in LeftOut:
        assert "2 " in reading_notes(Source("a", left_out=(Omission(kind, 2),)))[0].words
