"""The files that `xval check` writes."""

import os

import pytest

from tests.support import FALSE, SOURCE, TRUE, run_cli
from tests.word_files import paragraph, with_brackets, word_file
from xval.core.errors import InputError
from xval.workflows.reviewing.outputs import Outputs


def test_the_command_writes_queries_and_comments_but_first_refuses_a_bad_path(standin, tmp_path):
    (source := tmp_path / "source.txt").write_text(SOURCE)
    (draft := tmp_path / "story.docx").write_bytes(word_file(paragraph(TRUE), paragraph(FALSE)))
    asked, comments = tmp_path / "질의.txt", tmp_path / "out.docx"
    command = ["check", "--source-file", source, "--draft-file", draft, "--queries", asked, "--comments"]
    refused = run_cli(*command, tmp_path / "missing" / "out.docx")
    assert (refused.returncode, standin.calls, asked.exists()) == (2, [], False)

    assert run_cli(*command, comments).returncode == 1
    assert f"1. “{FALSE}”" in asked.read_text(encoding="utf-8")
    assert with_brackets(comments.read_bytes()) == [TRUE, FALSE.replace("900", "⟦900⟧")]


def test_no_output_takes_the_place_of_an_input_or_of_another(tmp_path):
    (draft := tmp_path / "story.docx").write_text("The writer's.")
    os.link(draft, link := tmp_path / "link.docx")
    for outputs, cause in [
        (Outputs(None, None, draft), "named twice"),
        (Outputs(None, link, None), "named twice"),
        (Outputs(tmp_path / "a", tmp_path / "." / "a", None), "named twice"),
        (Outputs(None, None, tmp_path / "out.pdf"), r"end in \.docx"),
        (Outputs(None, draft / "below.txt", None), "could not be written"),
    ]:
        with pytest.raises(InputError, match=cause):
            outputs.require_writable([None, str(draft)])
    Outputs(None, tmp_path / "new.txt", None).require_writable([draft])
    assert sorted(tmp_path.glob("*.*")) == [link, draft]
