import json
import re
from pathlib import Path

import pytest

from tests.sample_files import pdf_bytes
from tests.standin import Raw
from tests.support import ALSO_TRUE, FALSE, SOURCE, TRUE, check_one, decide, run_cli
from xval import cli
from xval.settings import FetchSettings, Settings, variable_of

ROOT = Path(__file__).parent.parent


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source.txt").write_text(SOURCE)
    return tmp_path / "source.txt"


@pytest.mark.parametrize(
    ("arguments", "code", "gate"),
    [
        ([TRUE, ALSO_TRUE], 0, "pass"),
        ([TRUE, "--claim", FALSE], 1, "revise"),
        ([TRUE, "-5°C", "--high-risk"], 3, "needs_review"),
    ],
)
def test_the_exit_code_is_the_gate_and_json_stands_alone(standin, source, arguments, code, gate):
    done = run_cli("check", "--source-file", source, "--json", "--claim", *arguments)
    result = json.loads(done.stdout)
    assert (done.returncode, result["gate"], len(result["claims"])) == (code, gate, 2)
    assert "Estimated cost: $" in done.stderr and "2 of 2 claims checked" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "exactly one of"),
        (["--claim", " "], "no claim"),
        (["missing.txt", "--claim", TRUE], "missing.txt"),
        (["--claim", TRUE, "--checkers", "grok"], "no checker named"),
    ],
)
def test_bad_input_exits_with_2(standin, source, arguments, message):
    done = run_cli("check", "--source-file", source, *arguments)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_a_damaged_database_exits_with_4(standin, source, home):
    home.mkdir()
    (home / "xval.db").write_text("This is no database. " * 100)
    for arguments in (["doctor"], ["check", "--source-file", source, "--claim", TRUE]):
        done = run_cli(*arguments)
        assert done.returncode == 4 and "not a database" in done.stderr and "Traceback" not in done.stderr


def test_a_draft_against_several_files_with_pages_and_a_report(standin, source, tmp_path):
    extra = "The ferry to Oakley sank."
    (tmp_path / "b.pdf").write_bytes(pdf_bytes(["A cover page with words on it.", extra]))
    (tmp_path / "draft.md").write_text(f"{TRUE} {extra}")
    done = run_cli(
        "check",
        "--source-file",
        source,
        tmp_path / "b.pdf",
        "--draft-file",
        tmp_path / "draft.md",
        "--report",
        tmp_path / "r.html",
    )
    assert done.returncode == 0 and "(quote found in the source, page 2)" in done.stdout
    assert "[2] page 2" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_an_ambiguous_column_is_named_and_a_dry_run_sends_nothing(standin, source, tmp_path):
    (tmp_path / "claims.csv").write_text(f"Left,Right\n{TRUE},{FALSE}\n")
    arguments = ["check", "--source-file", source, "--claims-file", tmp_path / "claims.csv", "--dry-run"]
    assert "--column" in run_cli(*arguments).stderr
    assert json.dumps([{"id": 1, "claim": FALSE}]) in run_cli(*arguments, "--column", "right").stdout
    assert standin.calls == []


def test_export_and_import(standin, tmp_path, monkeypatch):
    decide("A", check_one(), "supported")
    assert run_cli("export", tmp_path / "cases.txt").returncode == 2
    assert "Wrote 1" in run_cli("export", tmp_path / "cases.CSV").stdout
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    assert "Imported 1" in run_cli("import", tmp_path / "cases.CSV").stdout


def test_doctor_says_what_is_wrong_with_one_request_each(standin):
    standin.script |= {"gemini": [Raw(status=401)], "claude": [Raw(status=404)]}
    done = run_cli("doctor")
    assert (done.returncode, len(standin.calls)) == (4, 3)
    assert all(
        words in done.stdout for words in ("database: ok", "GEMINI_API_KEY", "CLAUDE_MODEL", "openai: ok")
    )
    assert run_cli("doctor").returncode == 0


def test_every_command_option_and_setting_is_documented():
    docs = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    names = [f"xval {name}" for name in cli.xval.commands]
    names += [
        param.opts[0]
        for command in cli.xval.commands.values()
        for param in command.params
        if "--" in param.opts[0]
    ]
    names += [
        re.sub("^XVAL_(GEMINI|CLAUDE|OPENAI)_", "_", variable_of(field)) for field in Settings.model_fields
    ]
    names += map(variable_of, FetchSettings.model_fields)
    assert [name for name in names if name not in docs] == []


def test_the_documented_python_example_runs(standin):
    (example,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "commands.md").read_text("utf-8"), re.DOTALL
    )
    exec(example, {})
    assert len(standin.calls) == 2
