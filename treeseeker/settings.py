"""Settings: an argument or flag, then the environment (also from `.env`), then the default."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from treeseeker.errors import NOT_UTF_8, SettingsError
from treeseeker.paths import expanded
from treeseeker.state.jobs import Length


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _listed(value: object) -> object:
    """One value stands for a list of one, and a variable separates several with commas."""
    if isinstance(value, str):
        return [value] if Path(value).exists() else [v.strip() for v in value.split(",") if v]
    return [value] if isinstance(value, Path) else value


def _named(value: object) -> object:
    """An unset shell variable must not stand for the current folder."""
    if isinstance(value, str) and not value.strip():
        raise ValueError("the path is empty")
    return value


def _domains(value: object) -> object:
    """No domain has a comma, so one separates several wherever it stands."""
    items = [value] if isinstance(value, str) else value
    if isinstance(items, list | tuple) and all(isinstance(item, str) for item in items):
        return [part.strip() for item in items for part in item.rstrip(", ").split(",")]
    return value


def _day(value: object) -> object:
    """Pydantic would take a bare year for a count of seconds."""
    if isinstance(value, int) or (isinstance(value, str) and value.strip().isdecimal()):
        raise ValueError("give a whole date, such as 2024-01-01")
    return value


def _absolute(path: Path) -> Path:
    return expanded(path).resolve()


def _existing(path: Path) -> Path:
    if not path.exists():
        raise ValueError(f"no such file or folder: {path}")
    return path


def _address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be an address that starts with http:// or https://")
    return url


def _domain(text: str) -> str:
    host = urlsplit(text if "//" in text else f"//{text.strip()}").hostname
    if not host or " " in host:
        raise ValueError(f"{text!r} is not a domain such as example.org")
    return host.removeprefix("*.").strip(".")


def _header_text(text: str) -> str:
    if not (text.strip().isascii() and text.strip().isprintable()):
        raise ValueError("give an e-mail or web address, on one line and in ASCII")
    return text.strip()


def _usual(*names: str) -> Any:
    """A field that also answers to the variable that other programs use for it."""
    return Field(None, validation_alias=AliasChoices(*names))


Address = Annotated[str, AfterValidator(_address)]
Folder = Annotated[Path, BeforeValidator(_named), AfterValidator(_absolute)]
Domains = Annotated[
    list[Annotated[str, AfterValidator(_domain)]], NoDecode, BeforeValidator(_domains)
]
Effort = Annotated[Literal["quick", "standard", "deep"], BeforeValidator(_lower)]
Engine = Annotated[Literal["tavily", "duckduckgo", "searxng"], BeforeValidator(_lower)]
Profile = Annotated[Literal["full", "compact"], BeforeValidator(_lower)]
RepairMode = Annotated[Literal["selective", "subtree"], BeforeValidator(_lower)]


class RunOptions(BaseModel):
    """What the caller of a graph may choose for one run. All else is the operator's."""

    effort: Effort | None = Field(None, description="Sets every budget that is not given.")
    max_rounds: int | None = Field(None, ge=1, description="The most rounds of search.")
    max_tokens: int | None = Field(None, ge=1, description="The most tokens, in and out.")
    max_cost: float | None = Field(
        None, gt=0, allow_inf_nan=False, description="The most US dollars spent on the model."
    )
    max_seconds: float | None = Field(
        None, gt=0, allow_inf_nan=False, description="The most seconds of work."
    )
    repair: RepairMode | None = Field(
        None,
        description="What a repair withdraws: only work that rested on the wrong fact "
        "(selective, the default), or every later step of its branch too (subtree).",
    )


class Context(RunOptions):
    """The options of one run of the graph."""

    review_plan: bool = Field(
        False, description="Pause after planning, so that the plan can be accepted or edited."
    )
    length: Annotated[Length, BeforeValidator(_lower)] | None = Field(
        None, description="Answer with a brief of this length."
    )


class Settings(BaseSettings, RunOptions):
    model_config = SettingsConfigDict(
        env_prefix="TREESEEKER_",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        populate_by_name=True,
        frozen=True,
    )

    model: str | None = None
    extract_model: str | None = None
    profile: Profile | None = None
    base_url: Address | None = _usual("TREESEEKER_BASE_URL", "OPENAI_BASE_URL")
    openai_api_key: SecretStr | None = _usual("OPENAI_API_KEY")
    input_price: float | None = Field(None, ge=0, description="US dollars a million tokens.")
    output_price: float | None = Field(None, ge=0, description="US dollars a million tokens.")

    docs: Annotated[
        list[Annotated[Folder, AfterValidator(_existing)]], NoDecode, BeforeValidator(_listed)
    ] = []
    search: Engine | None = None
    tavily_api_key: SecretStr | None = _usual("TAVILY_API_KEY")
    tavily_base_url: Address | None = _usual("TAVILY_BASE_URL")
    searxng_url: Address | None = _usual("SEARXNG_URL")
    allow_domain: Domains = []
    block_domain: Domains = []
    since: Annotated[date, BeforeValidator(_day)] | None = None
    allow_private_hosts: bool = False
    fake_ip_dns: bool = False
    contact: Annotated[str, AfterValidator(_header_text)] | None = None
    no_cache: bool = False
    cache_hours: float = Field(24, gt=0, allow_inf_nan=False)

    home: Folder = Field(default_factory=lambda: platformdirs.user_data_path("treeseeker"))

    @model_validator(mode="after")
    def _engine_is_reachable(self) -> Self:
        if self.search == "searxng" and not self.searxng_url:
            raise ValueError("search: searxng needs its address in SEARXNG_URL")
        return self


def load_settings(**given: Any) -> Settings:
    """The settings in force, or a one-line `SettingsError`. None means "not given"."""
    if unknown := sorted(given.keys() - Settings.model_fields.keys()):
        raise SettingsError(f"unknown setting: {', '.join(unknown)}")
    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        raise SettingsError(first_problem(error)) from None
    except UnicodeDecodeError:
        raise SettingsError(NOT_UTF_8) from None


def first_problem(error: ValidationError) -> str:
    """One line that names the setting. The value is left out: it could be a key."""
    problem = error.errors()[0]
    message = problem["msg"].removeprefix("Value error, ")
    where = "".join(f"{part}: " for part in problem["loc"][:1])
    return where + message[0].lower() + message[1:]
