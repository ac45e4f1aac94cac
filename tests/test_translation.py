import ast
import json
import pickle
import pkgutil
import threading
from importlib import import_module
from string import Formatter
from zoneinfo import ZoneInfo

import pytest

import xval
from tests import catalogues
from tests.support import FALSE, SOURCE, TRUE, run_cli
from xval.core.errors import InputError
from xval.core.notices import Code, notice
from xval.core.translation import CATALOGUES, Reader, in_language, reading_as, say_money, say_time, spoken
from xval.core.verdicts import Verdict, Worded


def placeholders(text):
    return {
        (name, spec, conversion) for _, name, spec, conversion in Formatter().parse(text) if name is not None
    }


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.mark.parametrize("code", CATALOGUES)
def test_each_message_has_a_translation_with_the_same_placeholders(code):
    known = {
        (message.context, forms(message.id)[0]): message for message in catalogues.read(code) if message.id
    }
    wanted = {
        (message.context, forms(message.id)[0]): message for message in catalogues.template() if message.id
    }
    assert known.keys() == wanted.keys(), "Run python -m tests.catalogues, and translate what it adds."
    faulty = [
        key
        for key, message in known.items()
        for text in forms(message.string)
        if not text or message.fuzzy or placeholders(text) != placeholders(forms(wanted[key].id)[-1])
    ]
    assert not faulty


def test_each_message_is_whole_and_is_given_its_values():
    faulty = []
    for path, name, call in catalogues.marking_calls():
        message = call.args[1 if name in ("say_as", "say_count") else 0]
        given = {keyword.arg for keyword in call.keywords} | ({"count"} if name == "say_count" else set())
        if isinstance(message, ast.JoinedStr | ast.BinOp):
            faulty.append((path, call.lineno, "put together from pieces"))
        # `say` without values gives the template, for a caller that fills it with links or in the browser.
        elif isinstance(message, ast.Constant) and None not in given and (given or name.endswith("Error")):
            named = {found[0].partition(".")[0] for found in placeholders(message.value)}
            faulty += [(path, call.lineno, missing) for missing in named - given]
    assert not faulty


def test_the_words_of_each_code_are_in_the_catalogue():
    for module in pkgutil.walk_packages(xval.__path__, "xval."):
        if module.name.startswith(("xval.core", "xval.workflows")):
            import_module(module.name)
    marked = {message.id for message in catalogues.template()}
    unmarked = {member.message for kind in Worded.__subclasses__() for member in kind} - marked
    assert unmarked <= {"", "{text}", "Claude", "Gemini", "GPT"}


def test_an_error_is_worded_for_whoever_reads_it_also_after_crossing_a_process():
    cause = InputError(notice(Code.TOO_LARGE, size=2000, limit=1000))
    error = pickle.loads(pickle.dumps(InputError("Error: {message}", message=cause)))
    assert str(error).startswith("Error: The request to the model has 2,000 characters")
    with in_language("ko"):
        assert str(error).startswith("오류: 모델에 보낼 요청이 2,000자")


def test_a_value_is_never_read_as_a_template():
    assert str(InputError("Error: {message}", message="{0.__class__} %s")) == "Error: {0.__class__} %s"


def test_two_threads_each_keep_their_language():
    both_inside, said = threading.Barrier(2), {}

    def read(code):
        with in_language(code):
            both_inside.wait()
            said[code] = Verdict.CONTRADICTED.words
            both_inside.wait()

    threads = [threading.Thread(target=read, args=[code]) for code in ("en", "ko")]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert said == {"en": "contradicted", "ko": "원문과 다름"}


@pytest.mark.parametrize(
    ("someone", "time", "money"),
    [
        (Reader("ko", "KR", ZoneInfo("Asia/Seoul")), "2027. 1. 3. 오전 8:30 KST", "US$1,200.50"),
        (Reader("en", "GB", ZoneInfo("Europe/London")), "2 Jan 2027 23:30 GMT", "US$1,200.50"),
        (Reader("en", "KR", ZoneInfo("America/New_York")), "Jan 2, 2027 6:30 PM EST", "$1,200.50"),
    ],
)
def test_times_and_amounts_are_the_readers_own(someone, time, money):
    with reading_as(someone):
        assert " ".join(say_time("2027-01-02T23:30:00+00:00").split()) == time
        assert say_money(1200.5) == money


@pytest.mark.parametrize(
    ("tag", "code"), [("ko_KR.UTF-8", "ko"), (" KO ", "ko"), ("en-GB", "en"), ("fr", None)]
)
def test_a_language_is_known_by_any_of_its_tags(tag, code):
    assert spoken(tag) == code


def test_the_command_speaks_the_language_that_is_set_and_its_codes_stay(standin, tmp_path, monkeypatch):
    (source := tmp_path / "source.txt").write_text(SOURCE)
    arguments = ["check", "--source-file", source, "--claim", TRUE, FALSE]
    run_cli(*arguments)
    english = json.loads(run_cli(*arguments, "--json").stdout)
    monkeypatch.setenv("XVAL_LANGUAGE", "ko")
    assert json.loads(run_cli(*arguments, "--json").stdout) == english
    assert f"[원문과 다름] {FALSE}" in run_cli(*arguments).stdout
    assert "오류: '--clam' 옵션은 없습니다" in run_cli("check", "--clam").stderr
