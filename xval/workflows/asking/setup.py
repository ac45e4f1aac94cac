"""Before a question is sent: who answers, who judges, and which verifiers score."""

import sys
from dataclasses import dataclass
from importlib import util
from pathlib import Path

from xval.checkers.roster import Checker, checker_named, require_usable
from xval.core.ask.citations import domain_weights
from xval.core.ask.models import AskOptions, Question
from xval.core.ask.verifiers import Verifier, built_in, compiled
from xval.core.errors import InputError, SetupError
from xval.core.translation import to_say
from xval.settings import home, listed
from xval.workflows.checking.validation import checked_claim
from xval.workflows.workspace import Workspace

_PREFERRED = ("openai", "claude", "gemini")


@dataclass(frozen=True)
class Plan:
    question: Question
    options: AskOptions  # with the models filled in
    answerers: list[Checker]
    judge: Checker
    verifiers: list[Verifier]


def plan(workspace: Workspace, question: str, options: AskOptions) -> Plan:
    text = checked_claim(question, to_say("The question"))
    if not workspace.may_leave([text], []):  # before it is stored, since the whole team sees questions
        raise InputError(
            "This question holds confidential text, and Ask has no confidential mode. Nothing was sent."
        )
    if options.pattern:
        compiled(options.pattern)
    answerers, judge = choose_models(workspace, options)
    verifiers = built_in(domain_weights(listed(workspace.settings.citation_domains)))
    verifiers += map(_own_verifier, sorted((home() / "verifiers").glob("[!._]*.py")))
    chosen = options.model_copy(update={"checkers": [one.spec for one in answerers], "judge": judge.spec})
    return Plan(Question(text=text, pattern=options.pattern), chosen, answerers, judge, verifiers)


def choose_models(workspace: Workspace, options: AskOptions) -> tuple[list[Checker], Checker]:
    """A third provider judges if there is one, but never sees a question whose models were named."""
    settings, keys = workspace.settings, workspace.keys
    available = [one for name in _PREFERRED if (one := checker_named(name, settings, keys)).key]
    available.sort(key=lambda one: not keys.get(one.name))  # a server that takes no key comes last
    configured = [
        one for spec in listed(settings.checkers) if (one := checker_named(spec, settings, keys)).key
    ]
    if options.checkers:
        answerers = [_generative(workspace, spec) for spec in options.checkers]
        if len(answerers) != 2 or answerers[0].model == answerers[1].model:
            raise InputError("Ask needs two different models. Name two, such as openai,claude.")
    elif len(configured) == 2 and not (keys.get("openai") and keys.get("claude")):
        answerers = configured
    elif len(available) >= 2:
        answerers = available[:2]
    else:
        raise _too_few(available)
    if options.judge:
        return answerers, _generative(workspace, options.judge)
    neutral = [one for one in available if keys.get(one.name) and one not in answerers]
    were_named = options.checkers or answerers == configured
    return answerers, neutral[0] if neutral and not were_named else answerers[0]


def _too_few(available: list[Checker]) -> SetupError:
    remedy = SetupError(
        "Add keys on the Settings page, or set two of OPENAI_API_KEY, ANTHROPIC_API_KEY and GEMINI_API_KEY. "
        "On-device checkers cannot answer questions."
    )
    if not available:
        return SetupError(
            "Ask needs two models that can write an answer, and has none. {remedy}", remedy=remedy
        )
    return SetupError(
        "Ask needs two models that can write an answer, and only {name} has a key. {remedy}",
        name=available[0].name,
        remedy=remedy,
    )


def _generative(workspace: Workspace, spec: str) -> Checker:
    checker = checker_named(spec, workspace.settings, workspace.keys)
    if checker.on_device:
        raise InputError(
            "{name} cannot answer questions. Choose from {names}.",
            name=checker.name,
            names=", ".join(_PREFERRED),
        )
    return require_usable(checker)


def _own_verifier(path: Path) -> Verifier:
    """A file that does not load stops the question, since skipping it would let unverified answers agree."""
    try:
        spec = util.spec_from_file_location(f"xval_verifier_{path.stem}", path)
        assert spec and spec.loader
        module = sys.modules[spec.name] = util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return Verifier(path.stem.replace("_", " ").capitalize(), module.applies, module.verify)
    except (Exception, SystemExit) as error:
        raise SetupError(
            "The verifier {path} could not be loaded, so nothing was sent. {cause}",
            path=path,
            cause=f"{type(error).__name__}: {error}",
        ) from None
