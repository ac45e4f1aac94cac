"""The command line. Each command imports its workflow when it runs, so that `--help` is instant."""

import atexit
import gc
import sys
from pathlib import Path
from typing import Any

import click

from xval import click_messages
from xval.core.errors import InputError, XvalError
from xval.core.translation import say, say_count

click_messages.translate()

EXIT_CODES = {"pass": 0, "revise": 1, "needs_review": 3}
BAD_INPUT, OTHER_ERROR = 2, 4

FILE = click.Path(path_type=Path, dir_okay=False)
FILE_OR_ADDRESS = click.Path(dir_okay=False)
checkers_option = click.option(
    "--checkers", default="", metavar="A,B", help=say("Checkers, each as name or name:model.")
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help=say("Print the result as JSON, and nothing else.")
)
batch_option = click.option("--batch", is_flag=True, help=say("Use the batch APIs: half price, up to a day."))


class ListingCommand(click.Command):
    """Lets `--source-file a.pdf b.pdf` and `--claim one two` stand for the option given twice."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {name: param for param in self.get_params(ctx) for name in param.opts}
        spread: list[str] = []
        listing, awaiting_value = None, False
        for arg in args:
            if not awaiting_value and arg.startswith("--"):
                name, equals, _ = arg.partition("=")
                listing = name if name in options and options[name].multiple else None
                awaiting_value = bool(listing) and not equals
            elif awaiting_value:
                awaiting_value = False
            elif listing:
                spread.append(listing)
            spread.append(arg)
        return super().parse_args(ctx, spread)


@click.group(
    invoke_without_command=True,
    help=say("Check claims against their sources. Without a command, open the app."),
)
@click.option("--port", type=click.IntRange(1, 65535), help=say("The port for the app (default 8501)."))
@click.option("--no-browser", is_flag=True, help=say("Do not open a browser."))
@click.version_option(package_name="xval")
@click.pass_context
def xval(context: click.Context, port: int | None, no_browser: bool) -> None:
    if context.invoked_subcommand is None:
        context.invoke(serve, port=port, no_browser=no_browser)


@xval.command(help=say("Open the app."))
@click.option("--port", type=click.IntRange(1, 65535), help=say("The port for the app (default 8501)."))
@click.option("--no-browser", is_flag=True, help=say("Do not open a browser."))
def serve(port: int | None, no_browser: bool) -> None:
    from streamlit.web import cli as streamlit

    from xval.settings import site_folder

    flags = [f"--server.port={port}"] if port else []
    if no_browser:
        flags.append("--server.headless=true")
    streamlit.main(["run", str(site_folder() / "app.py"), *flags])


@xval.command(
    cls=ListingCommand,
    help=say("Check claims or a draft. Exits 0 for pass, 1 for revise, 3 for needs_review."),
)
@click.option(
    "--source-file", "source_files", type=FILE_OR_ADDRESS, multiple=True, help=say("One or more sources.")
)
@click.option(
    "--source-url", "source_urls", multiple=True, metavar="URL", help=say("Pages to fetch as sources.")
)
@click.option(
    "--fetch-links", is_flag=True, help=say("Fetch what the draft cites. It then needs no other source.")
)
@click.option(
    "--encoding", metavar="NAME", help=say("The encoding of text files, where it is guessed wrongly.")
)
@click.option("--claim", "claims", multiple=True, help=say("One or more claims."))
@click.option("--claims-file", type=FILE, help=say("Claims, one a line or in a spreadsheet."))
@click.option("--column", help=say("The spreadsheet column that holds the claims."))
@click.option(
    "--draft-file",
    type=FILE_OR_ADDRESS,
    help=say("A draft, or its address. The same again is its next version."),
)
@click.option("--name", default="", help=say("Checks with the same name are versions of one."))
@click.option(
    "--author",
    type=click.Choice(["person", "claude", "gemini", "gpt"], False),
    help=say("Who wrote the draft. By default as in its last version, or a person."),
)
@checkers_option
@click.option("--high-risk", is_flag=True, help=say("Settle nothing that a person has not read."))
@click.option("--confidential", is_flag=True, help=say("Keep all of it on this computer, now and later."))
@click.option("--mask", "mask_terms", multiple=True, help=say("Names or terms to hide from the providers."))
@click.option("--economy/--no-economy", default=None, help=say("The second checker reads only risky claims."))
@batch_option
@click.option("--dry-run", is_flag=True, help=say("Print what would be sent, and send nothing."))
@click.option("--report", type=FILE, help=say("Also write the HTML report to this file."))
@click.option("--queries", type=FILE, help=say("Also write the queries for the writer to this text file."))
@click.option(
    "--comments", type=FILE, help=say("Also write the draft to this .docx, with the queries as comments.")
)
@json_option
def check(dry_run: bool, as_json: bool, **given: Any) -> None:
    if sum(bool(given[name]) for name in ("claims", "claims_file", "draft_file")) != 1:
        raise click.UsageError(say("Give exactly one of --claim, --claims-file and --draft-file."))
    if not (given["source_files"] or given["source_urls"] or (given["fetch_links"] and given["draft_file"])):
        raise click.UsageError(say("Give --source-file or --source-url, or --fetch-links with --draft-file."))
    from xval import printing
    from xval.workflows.checking import check as checking
    from xval.workflows.checking import preview
    from xval.workflows.checking.arguments import Arguments, submission_from
    from xval.workflows.checking.preparation import prepare
    from xval.workflows.fetching.changes import with_change_notes
    from xval.workflows.reviewing.outputs import Outputs
    from xval.workflows.workspace import open_workspace

    outputs = Outputs(*map(given.pop, Outputs._fields))
    outputs.require_writable([*given["source_files"], given["claims_file"], given["draft_file"]])
    workspace = open_workspace()
    submission = submission_from(workspace, Arguments.of(given), printing.progress, dry_run=dry_run)
    if dry_run and not submission.sources:
        return printing.progress(say("What would be sent rests on those pages. Nothing was sent."))
    prepared = with_change_notes(workspace, prepare(workspace, submission))
    printing.plan(workspace, prepared)
    if dry_run:
        return printing.outgoing(preview.outgoing(workspace, prepared))
    result = checking.check(workspace, prepared, printing.progress)
    outputs.write(workspace, result.run_id, printing.progress)
    printing.result(result, workspace, as_json)
    sys.exit(EXIT_CODES[result.gate])


@xval.command(help=say("Have two models answer a question, and say how far to trust the answer."))
@click.argument("question")
@checkers_option
@click.option("--judge", default="", metavar="NAME", help=say("The model that compares differing answers."))
@click.option("--pattern", default="", help=say("A regular expression that the whole answer must match."))
@click.option("--mask", "mask_terms", multiple=True, help=say("A name or term to hide from the providers."))
@click.option("--dry-run", is_flag=True, help=say("Print what would be sent, and send nothing."))
@json_option
def ask(question: str, dry_run: bool, as_json: bool, **options: Any) -> None:
    from xval import printing
    from xval.core.ask.models import AskOptions
    from xval.workflows.asking import ask as asking
    from xval.workflows.asking.setup import plan
    from xval.workflows.workspace import open_workspace

    workspace = open_workspace()
    planned = plan(workspace, question, AskOptions(**options))
    printing.progress(asking.plan_in_words(planned))
    if dry_run:
        return printing.outgoing(asking.outgoing(workspace, planned))
    result = asking.ask(workspace, planned)
    if as_json:
        return click.echo(result.model_dump_json(indent=2))
    printing.show(result.in_words)


@xval.command(help=say("Write the labelled cases to FILE, which ends in .csv, .jsonl or .parquet."))
@click.argument("file", type=FILE)
@click.option(
    "--label",
    type=click.Choice(["supported", "contradicted", "not_enough_information"]),
    help=say("Only this label."),
)
@click.option("--reviewer", default="", help=say("Only cases that this person decided."))
@click.option("--search", default="", help=say("Only claims that hold this text."))
@click.option("--evidence-only", is_flag=True, help=say("Leave out bulk approvals and the examples."))
@click.option(
    "--include-confidential", "with_confidential", is_flag=True, help=say("Also your confidential cases.")
)
@click.option("--answers", is_flag=True, help=say("Export the decisions made in Ask instead."))
@click.option("--log", is_flag=True, help=say("Export all that the models found and people did instead."))
def export(file: Path, answers: bool, log: bool, **selection: Any) -> None:
    from xval.workflows.asking import decisions as ask_decisions
    from xval.workflows.dataset import exporting, history
    from xval.workflows.files import write_file
    from xval.workflows.workspace import open_workspace

    workspace, wanted = open_workspace(), exporting.Selection(**selection)
    if answers:
        if log or any(selection.values()):
            raise click.UsageError(
                say("--answers exports every decision made in Ask, and takes no other option.")
            )
        write_file(file, ask_decisions.export_lines(workspace, file.suffix))
        return click.echo(
            say("Wrote {count:,} decisions to {file}.", count=ask_decisions.count(workspace), file=file)
        )
    if log:
        if wanted != exporting.Selection(with_confidential=wanted.with_confidential):
            raise click.UsageError(say("--log takes no other option than --include-confidential."))
        write_file(file, history.export_lines(workspace, wanted.with_confidential, file.suffix))
        return click.echo(say("Wrote the log to {file}.", file=file))
    write_file(file, exporting.export_lines(workspace, wanted, file.suffix))
    click.echo(
        say_count(
            "Wrote {count:,} case to {file}.",
            "Wrote {count:,} cases to {file}.",
            exporting.count(workspace, wanted),
            file=file,
        )
    )


@xval.command("import", help=say("Add labelled cases from a CSV, TSV, XLSX, JSONL or Parquet file."))
@click.argument("file", type=FILE)
def import_(file: Path) -> None:
    from xval.workflows.dataset.importing import import_path
    from xval.workflows.workspace import open_workspace

    click.echo(str(import_path(open_workspace(), file)))


@xval.command(
    "eval", help=say("Run the labelled cases afresh and compare with before. Exits 1 on a regression.")
)
@checkers_option
@click.option("--prompt-file", type=FILE, help=say("Instructions to use in place of the contract."))
@click.option("--claims-per-request", type=click.IntRange(1, 8), help=say("For every provider."))
@click.option(
    "--min-accuracy", "--threshold", type=click.FloatRange(0, 1), help=say("Fail if a checker is below this.")
)
@click.option(
    "--max-drop", type=click.FloatRange(0, 1), help=say("Fail if a checker's accuracy falls by more.")
)
@click.option(
    "--baseline",
    type=click.IntRange(0),
    metavar="N",
    help=say("The evaluation to compare with, or 0 for the verdicts recorded with each label."),
)
@click.option(
    "--include-confidential", "with_confidential", is_flag=True, help=say("Also these; all runs on-device.")
)
@batch_option
@json_option
def evaluate(
    prompt_file: Path | None,
    min_accuracy: float | None,
    max_drop: float | None,
    baseline: int | None,
    as_json: bool,
    **setup: Any,
) -> None:
    from xval import printing
    from xval.workflows.files import read_source
    from xval.workflows.measuring.evaluate import Setup, plan_evaluation
    from xval.workflows.measuring.evaluation_reports import evaluation_report, require_baseline
    from xval.workflows.workspace import open_workspace

    if prompt_file:
        setup["contract"] = read_source(prompt_file).text
    workspace = open_workspace()
    require_baseline(workspace, baseline)
    evaluation = plan_evaluation(workspace, Setup(**setup))
    evaluation.run(printing.progress)
    report = evaluation_report(workspace, evaluation.id, min_accuracy, max_drop, baseline)
    printing.evaluation(report, as_json)
    sys.exit(1 if report.regressions else 0)


@xval.command(
    help=say("Try the database, and have each provider check one claim. Exits 4 if anything is wrong.")
)
def doctor() -> None:
    from xval.workflows.upkeep.doctor import diagnose
    from xval.workflows.workspace import open_workspace

    diagnoses = diagnose(open_workspace())
    for diagnosis in diagnoses:
        click.echo(diagnosis)
    sys.exit(OTHER_ERROR if any(diagnosis.ok is False for diagnosis in diagnoses) else 0)


@xval.command(help=say("Copy the database to FILE, safely while the app is running."))
@click.argument("file", type=FILE)
def backup(file: Path) -> None:
    from xval.workflows.upkeep.backup import back_up

    click.echo(say("Backed up to {file}, from {database}.", file=file, database=back_up(file)))


def main() -> None:
    """Only a verdict may exit with 1 or 3, since scripts act on those."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    # The SDKs make many lasting objects as they load. Sweeping those, and again at exit, only costs time.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    try:
        xval(standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(BAD_INPUT)
    except click.Abort:
        click.echo(say("Stopped. Run the same command again to go on."), err=True)
        sys.exit(OTHER_ERROR)
    except Exception as error:
        from xval.workflows.threads import error_in_words, log_error

        if not isinstance(error, XvalError):
            log_error(error)
        click.echo(say("Error: {message}", message=error_in_words(error)), err=True)
        sys.exit(BAD_INPUT if isinstance(error, InputError) else OTHER_ERROR)
