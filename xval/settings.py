"""Settings: the environment first, then what was saved on the Settings page, then the defaults."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import platformdirs
from pydantic import BaseModel, Field, ValidationError

from xval.core.access.people import Role
from xval.core.errors import SetupError
from xval.core.translation import to_say

_Model = TypeVar("_Model", bound=BaseModel)
_UNPREFIXED = ("gemini_model", "claude_model", "openai_model")
_TEAM = {Role.EDITOR: "XVAL_ALLOWED", Role.EXPERT: "XVAL_EXPERTS", Role.ADMIN: "XVAL_ADMINS"}
_FAULTS = {  # by pydantic's name for each
    "greater_than": to_say("The setting {name} is not valid: it must be more than {gt:,g}."),
    "greater_than_equal": to_say("The setting {name} is not valid: it must be at least {ge:,g}."),
    "less_than_equal": to_say("The setting {name} is not valid: it must be at most {le:,g}."),
    "int_parsing": to_say("The setting {name} is not valid: it must be a whole number."),
    "bool_parsing": to_say("The setting {name} is not valid: it must be true or false."),
    "string_too_short": to_say("The setting {name} is not valid: it cannot be empty."),
}


class Settings(BaseModel, frozen=True, allow_inf_nan=False, str_strip_whitespace=True):
    checkers: str = Field(
        "",
        title=to_say("Checkers"),
        description=to_say("Two names, such as gemini,claude. Empty: automatic."),
    )
    economy: bool = Field(
        False, title=to_say("Economy mode"), description=to_say("The second checker reads only risky claims.")
    )
    monthly_limit: float = Field(50, ge=0, title=to_say("Monthly limit in US dollars"))
    monthly_token_limit: int = Field(
        10_000_000, ge=0, title=to_say("Monthly tokens for models without a known price")
    )
    spot_check_rate: float = Field(0.1, ge=0, le=1, title=to_say("Share of agreements queued as spot checks"))
    heed_doubts: bool = Field(
        True,
        title=to_say("Send a claim to a person if a checker supports it with a doubt"),
        description=to_say("From the next check on."),
    )
    mask_personal_data: bool = Field(
        True, title=to_say("Mask e-mail addresses and phone, card, account and resident numbers")
    )
    mask_terms: str = Field(
        "", title=to_say("Names and terms to mask in every run"), description=to_say("Separated by commas.")
    )
    retention_days: int = Field(
        0,
        ge=0,
        le=36_500,
        title=to_say("Delete sources and questions after this many days"),
        description=to_say("0 keeps them."),
    )
    request_seconds: float = Field(
        120, gt=0, le=86_400, title=to_say("Seconds allowed for a request, with its retries")
    )
    batch_poll_seconds: float = Field(30, gt=0, le=86_400, title=to_say("Seconds between looks at a batch"))
    citation_domains: str = Field(
        "",
        title=to_say("Domain weights for citations in Ask"),
        description=to_say("From 0 to 1, added to the built-in ones: kostat.go.kr=1, example.blog=0"),
    )

    gemini_model: str = Field("gemini-3.8-flash", min_length=1, title=to_say("Gemini model"))
    gemini_stronger_model: str = Field(
        "", title=to_say("Stronger Gemini model, tried once when repairs fail")
    )
    gemini_claims_per_request: int = Field(6, ge=1, le=8, title=to_say("Claims in a Gemini request"))
    gemini_concurrency: int = Field(10, ge=1, le=100, title=to_say("Gemini requests at once"))
    claude_model: str = Field("claude-sonnet-5", min_length=1, title=to_say("Claude model"))
    claude_stronger_model: str = Field(
        "", title=to_say("Stronger Claude model, tried once when repairs fail")
    )
    claude_claims_per_request: int = Field(6, ge=1, le=8, title=to_say("Claims in a Claude request"))
    claude_concurrency: int = Field(10, ge=1, le=100, title=to_say("Claude requests at once"))
    openai_model: str = Field("gpt-6.2-sol", min_length=1, title=to_say("OpenAI model"))
    openai_stronger_model: str = Field(
        "", title=to_say("Stronger OpenAI model, tried once when repairs fail")
    )
    openai_claims_per_request: int = Field(6, ge=1, le=8, title=to_say("Claims in an OpenAI request"))
    openai_concurrency: int = Field(10, ge=1, le=100, title=to_say("OpenAI requests at once"))


class FetchSettings(BaseModel, frozen=True, allow_inf_nan=False, str_strip_whitespace=True):
    """From the environment alone: what the server may reach is for whoever runs it to say."""

    fetch_allowed_hosts: str = ""
    fetch_seconds: float = Field(30, gt=0, le=3_600)
    archive_url: str = "https://archive.org"

    @property
    def allowed_hosts(self) -> list[str]:
        return self.fetch_allowed_hosts.replace(",", " ").split()


def variable_of(field: str) -> str:
    return field.upper() if field in _UNPREFIXED else f"XVAL_{field.upper()}"


def from_environment(model: type[BaseModel] = Settings) -> dict[str, str]:
    return {field: value for field in model.model_fields if (value := os.environ.get(variable_of(field)))}


def load_settings(saved: Mapping[str, object]) -> Settings:
    return _loaded(Settings, saved)


def fetch_settings() -> FetchSettings:
    return _loaded(FetchSettings, {})


def _loaded(model: type[_Model], saved: Mapping[str, object]) -> _Model:
    try:
        return model.model_validate({**saved, **from_environment(model)})
    except ValidationError as error:
        first = error.errors()[0]
        message = _FAULTS.get(first["type"], to_say("The setting {name} is not valid: it must be a number."))
        raise SetupError(message, name=variable_of(str(first["loc"][0])), **first.get("ctx", {})) from None


def listed(text: str) -> list[str]:
    """The items of a setting that is separated by commas or line breaks."""
    return [item.strip() for item in text.replace("\n", ",").split(",") if item.strip()]


def team() -> dict[Role, list[str]]:
    """Under sign-in, the addresses and domains that have each role."""
    return {role: listed(os.environ.get(variable, "")) for role, variable in _TEAM.items()}


def home() -> Path:
    return Path(
        os.environ.get("XVAL_HOME") or platformdirs.user_data_dir("xval", appauthor=False)
    ).expanduser()


def database_path() -> Path:
    return home().resolve() / "xval.db"


def site_folder() -> Path:
    """Where app.py, pages/ and data/ are: in a checkout beside the package, and in a wheel inside it."""
    package = Path(__file__).parent
    return package.parent if (package.parent / "pages" / "check.py").exists() else package / "site"
