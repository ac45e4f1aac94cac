import random

import pytest

from xval.core.errors import InputError
from xval.core.places import place_of
from xval.documents.reading import read_bytes


def srt(*cues, step=2):
    def time(seconds):
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"

    return "".join(
        f"{at + 1}\n{time(at * step)} --> {time((at + 1) * step)}\n{cue}\n\n" for at, cue in enumerate(cues)
    )


def read(text, name="a.srt"):
    return read_bytes(name, text.encode())


def place(source, words):
    return place_of(source, source.text.index(words))


@pytest.mark.parametrize("name", ["a.srt", "a.vtt", "a.txt", "download"])
def test_a_sentence_runs_across_cues(name):
    source = read(srt("<i>We will hire</i>", "120", "{\\an8}people if x < 5 &amp;\ny > 3.", step=1900), name)
    assert source.text == "We will hire 120 people if x < 5 & y > 3."
    assert [place(source, words) for words in ("We", "120", "y >")] == ["at 0:00", "at 31:40", "at 1:03:20"]


def test_voices_name_the_speaker_in_the_text_and_the_place():
    source = read(
        "WEBVTT\n\nNOTE not said\n\nfirst\n00:01.000 --> 00:03.000 align:start\n<v Mayor>Taxes will\n\n"
        "NOTE nor this\n\nsecond\n00:03.000 --> 00:05.000\n<v Mayor>not rise.</v> <v.loud 기자>확실합니까?\n\n"
        "00:05.000 --> 00:06.000\nThey will.",
        "a.vtt",
    )
    assert source.text == "Mayor: Taxes will not rise.\n\n기자: 확실합니까?\n\nThey will."
    assert [place(source, words) for words in ("not rise", "확실", "They")] == [
        "Mayor, at 0:03",
        "기자, at 0:03",
        "at 0:05",
    ]


def test_labels_and_dashes_part_the_speakers():
    source = read(
        srt(
            "HOST: The point is:",
            "The point is: it fell",
            "HOST: to\n-5 degrees.",
            "- It did not.\n- 시장: 맞습니다.",
        )
    )
    assert source.text.split("\n\n") == [
        "HOST: The point is: The point is: it fell to -5 degrees.",
        "It did not.",
        "시장: 맞습니다.",
    ]


def test_every_paragraph_of_a_long_speech_names_its_speaker():
    source = read(srt("MAYOR: Good evening.", *(f"Point {number} stands." for number in range(200))))
    paragraphs = source.text.split("\n\n")
    assert len(paragraphs) > 5 and all(paragraph.startswith("MAYOR: ") for paragraph in paragraphs)
    assert place(source, "Point 199") == "MAYOR, at 6:40"


def test_rolling_captions_give_each_word_once():
    chance = random.Random(1)
    lines = [" ".join(f"w{line}x{word}" for word in range(chance.randint(1, 6))) for line in range(25)]
    two_lines = [
        cue for at in range(1, 25) for cue in (f"{lines[at - 1]}\n<c>{lines[at]}</c>", f"{lines[at]}\n ")
    ]
    growing = [" ".join(line.split()[: end + 1]) for line in lines for end in range(len(line.split()))]
    for cues in (two_lines, growing):
        assert read(srt(*cues)).text.split() == " ".join(lines).split()


def test_what_was_really_said_twice_stays():
    assert read(srt("Will you resign?", "No.", "No.", "Never.")).text == "Will you resign? No. No. Never."


def test_no_words_are_lost_from_an_untidy_file():
    text = (
        "1\r\n0:0:1.5 -> 0:0:2.5\r\nIt rose\r\n\r\nby half\r\n2\r\n00:00:03,000 --> 00:00:04,000\r\nin 2020."
    )
    assert read(text).text == "It rose by half in 2020."


def test_a_file_without_times_is_refused():
    with pytest.raises(InputError, match=r"no subtitles.*\.txt"):
        read("Just words.")
