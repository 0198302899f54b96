"""Taking a stored run up again, with its own settings under any that are given now."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from treeseeker.errors import SettingsError
from treeseeker.graph.opening import LIMITS, budget_for_job
from treeseeker.models.choose import DEFAULT_EMBEDDED, DEFAULT_HOSTED
from treeseeker.models.providers import PROVIDERS, endpoint_for
from treeseeker.models.weights import given_file
from treeseeker.runs.record import Record
from treeseeker.settings import Settings, first_problem
from treeseeker.state import plan
from treeseeker.state.goals import Goal
from treeseeker.state.run import Run
from treeseeker.state.trees import taken

if TYPE_CHECKING:
    from treeseeker.graph.resources import Resources

WITHHELD = "(withheld)"
"""In the place of a Python object, or of an address that may hold a password."""

_OF_THE_MACHINE = {"home", "allow_private_hosts", "contact", "fake_ip_dns"} | {
    name for name in Settings.model_fields if name.endswith("_key")
}
_ADDRESSES = {name for name in Settings.model_fields if name.endswith("_url")}
_OF_THE_MODEL = ("profile", "input_price", "output_price")


def kept_settings(resources: "Resources") -> dict[str, Any]:
    """What a record holds. Defaults that depend on the environment are spelled out. It blocks."""
    settings = resources.settings
    kept = settings.model_dump(mode="json", exclude=_OF_THE_MACHINE, exclude_defaults=True)
    kept["model"] = _model_name(resources)
    if resources.retriever is not None:
        kept.setdefault("search", WITHHELD)
    elif not settings.docs:
        kept.setdefault("search", "tavily" if settings.tavily_api_key else "duckduckgo")
    if not _uses_base_url(settings, kept["model"]):
        kept.pop("base_url", None)
    if kept.get("search") != "searxng":
        kept.pop("searxng_url", None)
    if kept.get("search") != "tavily":
        kept.pop("tavily_base_url", None)
    return kept | {name: WITHHELD for name in _ADDRESSES if {"@", "?"} & set(kept.get(name, ""))}


def _model_name(resources: "Resources") -> str:
    name, settings = resources.model.name, resources.settings
    if name.startswith("local:"):
        with suppress(SettingsError):
            # A relative path would name another file from another folder.
            return f"local:{file}" if (file := given_file(name.removeprefix("local:"))) else name
    default = DEFAULT_HOSTED if settings.openai_api_key else DEFAULT_EMBEDDED
    return name if name == (settings.model or default) else WITHHELD


def _uses_base_url(settings: Settings, model: str) -> bool:
    """OPENAI_BASE_URL fills the setting for any model, and must never get another's key."""
    names = [name for name in (model, settings.extract_model) if name and name != WITHHELD]
    try:
        used = [endpoint_for(n, "model", settings) for n in names if not n.startswith("local:")]
    except SettingsError:
        return False
    return bool(used) and all(endpoint.address == settings.base_url for endpoint in used)


def _provider(model: object) -> str:
    prefix, colon, _ = str(model).partition(":")
    return prefix if colon and prefix in (*PROVIDERS, "local") else "openai"


def settings_of(record: Record, given: dict[str, Any]) -> Settings:
    """Today's environment supplies only keys, the home folder and what the record leaves open."""
    if unknown := sorted(given.keys() - Settings.model_fields.keys()):
        raise SettingsError(f"unknown setting: {', '.join(unknown)}")
    given = {name: value for name, value in given.items() if value is not None}
    stored = _still_in_force(record.settings, given)
    withheld = [name for name, value in stored.items() if value == WITHHELD]
    left_open = {*_OF_THE_MACHINE, *_ADDRESSES - stored.keys(), *withheld}
    if "search" in withheld and "docs" not in stored:
        left_open.add("docs")
    fixed = {
        name: stored.get(name, field.default)
        for name, field in Settings.model_fields.items()
        if name not in left_open
    }
    try:
        settings = Settings(**fixed | given)
    except ValidationError as error:
        raise SettingsError(first_problem(error)) from None
    for name in withheld:
        # The default would send the run's questions and passages to a stranger.
        if not (getattr(settings, name) or (name == "search" and settings.docs)):
            raise SettingsError(f"{name}: the run's own could not be stored, so give it again")
    return settings


def _still_in_force(stored: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """The stored settings, less those that only went with one that is now replaced."""
    lapsed: list[str] = []
    if "effort" in given:
        lapsed += LIMITS
    if given.get("model", stored.get("model")) != stored.get("model"):
        lapsed += _OF_THE_MODEL
        if _provider(given["model"]) != _provider(stored.get("model")):
            lapsed.append("base_url")
    if "docs" in given and "docs" not in stored:
        lapsed.append("search")  # Words from documents go to an engine only when it is asked for.
    if given.get("search", stored.get("search")) != stored.get("search"):
        lapsed += ["searxng_url", "tavily_base_url"]
    return {n: v for n, v in stored.items() if n in Settings.model_fields and n not in lapsed}


def reopened(record: Record, given: dict[str, Any]) -> tuple[Settings | None, Record]:
    """The settings and the record to go on from. No settings where nothing is left to do."""
    result = record.result
    is_over = result and result.stop_reason not in (*LIMITS, "search_failed", "model_failed")
    if result and is_over and result.status != "failed":
        return None, record
    settings = settings_of(record, given)
    before, record = record.run.budget, record.model_copy(deep=True)
    run = record.run
    if given.keys() & {"effort", *LIMITS}:
        run.budget = budget_for_job(settings, run.job)
    run.repair_mode = settings.repair or run.repair_mode
    if result is None:
        return settings, record
    if result.stop_reason == "model_failed":
        run.usage.seconds = 0
    if (limit := result.stop_reason) in LIMITS:
        old = getattr(before, limit)
        if (getattr(run.budget, limit) or float("inf")) <= old:
            flag = limit.replace("_", "-")
            raise SettingsError(f"the run stopped at its limit: give a --{flag} above {old:.10g}")
    if limit in LIMITS and not any(goal.answers or taken(goal.tree) for goal in plan.current(run)):
        _forget_plan(run)
    for goal in run.goals.values():
        # Left for want of budget or of a working search, not for want of an answer.
        if goal.cut_short or (goal.status in ("open", "exhausted") and goal.impaired):
            _reopen(goal)
    return settings, record


def _forget_plan(run: Run) -> None:
    """The budget may have ended before the planning did, and nothing has been built on it."""
    for goal in plan.current(run):
        del run.goals[goal.id]
    run.job.claims = []


def _reopen(goal: Goal) -> None:
    goal.status, goal.stalls, goal.impaired, goal.cut_short = "open", 0, False, False
    parents = {node.parent for node in goal.tree.values()}
    for node in goal.tree.values():
        # A path whose one step broke down has not been tried, and the controller must not shun it.
        if node.error and not node.parent and node.id not in parents and node.status != "withdrawn":
            node.status, node.round, node.error, node.failure = "untried", 0, "", ""
            node.trace, node.read, node.errors = [], [], []
