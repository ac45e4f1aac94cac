"""Which checkers judge a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from xval.checkers import ondevice
from xval.checkers.providers import PROVIDERS, Provider
from xval.core.checks import Author
from xval.core.errors import InputError, SetupError
from xval.core.notices import Code, notice
from xval.core.translation import to_say
from xval.settings import Settings, listed

HOW_TO_GET_CHECKERS = to_say(
    "No checker is available. Add a Gemini and a Claude key on the Settings page (or set GEMINI_API_KEY and "
    'ANTHROPIC_API_KEY), or install the on-device models: run pip install ".[on-device]" in xval\'s folder.'
)
_ANY_KEY = "none"  # the SDK wants one, also for a server that does not
_STAND_INS = ("local-multilingual", "local-english")  # the one that reads most languages goes first


@dataclass(frozen=True)
class Checker:
    name: str
    model: str
    key: str = field(default="", repr=False)
    stronger_model: str = ""
    claims_per_request: int = 8
    concurrency: int = 1
    for_draft: bool = False

    @property
    def on_device(self) -> bool:
        return self.name in ondevice.MODELS

    @property
    def provider(self) -> Provider:
        return PROVIDERS[self.name].serving(self.model)

    @property
    def local_model(self) -> ondevice.Model:
        model = replace(ondevice.MODELS[self.name], model_id=self.model)
        return model.for_drafts() if self.for_draft else model

    @property
    def spec(self) -> str:
        return f"{self.name}:{self.model}"

    @property
    def recipient(self) -> str:
        return f"{self.provider.endpoint or self.provider.company} ({self.model})"

    def is_family_of(self, author: Author) -> bool:
        own = not self.on_device and self.provider.author == author
        return author != Author.PERSON and (own or author in self.model.lower())


def checker_named(spec: str, settings: Settings, keys: Mapping[str, str]) -> Checker:
    """`spec` is "name" or "name:model". The checker's key is empty if there is none."""
    name, _, model = (part.strip() for part in spec.partition(":"))
    name = name.lower()
    if name in ondevice.MODELS:
        return Checker(name, model or ondevice.MODELS[name].model_id)
    if name not in PROVIDERS:
        raise InputError(
            "There is no checker named {name!r}. Choose from {names}.",
            name=name,
            names=", ".join([*PROVIDERS, *ondevice.MODELS]),
        )
    model = model or getattr(settings, f"{name}_model")
    provider, concurrency = PROVIDERS[name].serving(model), f"{name}_concurrency"
    usual = None if concurrency in settings.model_fields_set else provider.concurrency
    return Checker(
        name,
        model,
        keys.get(name) or ("" if provider.needs_key else _ANY_KEY),
        getattr(settings, f"{name}_stronger_model"),
        getattr(settings, f"{name}_claims_per_request"),
        usual or getattr(settings, concurrency),
    )


def require_usable(checker: Checker) -> Checker:
    if checker.on_device and not ondevice.installed():
        raise SetupError(notice(Code.NOT_INSTALLED, checker=checker.name))
    if not checker.on_device and not checker.key:
        raise SetupError(notice(Code.NO_KEY, checker=checker.name, variable=checker.provider.key_variable))
    return checker


def choose_checkers(
    specs: Sequence[str], settings: Settings, keys: Mapping[str, str], *, confidential: bool = False
) -> list[Checker]:
    """One or two checkers. An on-device one takes the place of any that has no key or may not be used."""
    specs = specs or listed(settings.checkers) or ["gemini", "claude"]
    if len(specs) > 2:
        raise InputError("Name at most two checkers: no third model breaks a tie.")
    wanted = [checker_named(spec, settings, keys) for spec in specs]
    taken = {checker.name for checker in wanted}
    spare = [name for name in _STAND_INS if name not in taken] if ondevice.installed() else []
    chosen = []
    for checker in wanted:
        if checker.on_device or (checker.key and not confidential):
            chosen.append(require_usable(checker))
        elif spare:
            chosen.append(checker_named(spare.pop(0), settings, keys))
    if not chosen and confidential:
        raise SetupError(
            "Confidential text stays on this computer, and the on-device models are not installed. "
            'Nothing was sent. Run pip install ".[on-device]" in xval\'s folder.'
        )
    if not chosen:
        raise SetupError(HOW_TO_GET_CHECKERS)
    return chosen
