import pytest

from xval.core.evidence.uncertainty import is_doubt


@pytest.mark.parametrize(
    "text",
    ["", " - ", "None", "none.", "N/A", "null", "No doubt.", "I have no doubts.", "없음", "해당 사항 없음."],
)
def test_saying_that_there_is_none_is_no_doubt(text):
    assert not is_doubt(text)


@pytest.mark.parametrize(
    "text",
    [
        "The table is cut off.",
        "None of the rows gives a year.",
        "None, but it is undated.",
        "No date.",
        "날짜 없음",
        "?",
    ],
)
def test_anything_else_is_a_doubt(text):
    assert is_doubt(text)
