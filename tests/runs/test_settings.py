"""A stored run keeps its own settings, whatever the environment has become."""

import pytest

from tests.runs.commands import home, resume
from tests.runs.towns import Towns, is_right
from tests.scripted import Library, Script
from treeseeker.api import resources_from
from treeseeker.errors import SettingsError
from treeseeker.graph.opening import open_run
from treeseeker.models.choose import DEFAULT_EMBEDDED, DEFAULT_HOSTED
from treeseeker.runs.record import Record
from treeseeker.runs.resuming import kept_settings, settings_of
from treeseeker.runs.store import RunStore
from treeseeker.settings import RunOptions

ADDRESS = "http://127.0.0.1:9/v1"


def record_of(**settings):
    """Nothing here runs or connects."""
    resources = resources_from(**settings)
    run = open_run("1", "Who?", resources.settings, RunOptions())
    return Record(settings=kept_settings(resources), run=run)


def test_resuming_uses_the_runs_model_and_sources_not_todays(towns, broken_off, monkeypatch):
    id = broken_off("--max-rounds", 9)
    with Towns() as others:
        today = {"MODEL": "other", "EXTRACT_MODEL": "other", "PROFILE": "compact"}
        today |= {"MAX_ROUNDS": "1", "BLOCK_DOMAIN": "example.org", "SINCE": "2030-01-01"}
        for name, value in others.environment.items():
            monkeypatch.setenv(name, value)
        for name, value in today.items():
            monkeypatch.setenv(f"TREESEEKER_{name}", value)
        assert is_right(resume(id).json)
        assert others.calls == []
    assert {request["model"] for request in towns.model.requests} == {"scripted"}
    assert RunStore(home()).load(id).run.budget.max_rounds == 9


def test_keys_that_have_appeared_since_change_neither_default(monkeypatch):
    record = record_of()
    monkeypatch.setenv("OPENAI_API_KEY", "sk-today")
    monkeypatch.setenv("TAVILY_API_KEY", "tvly-today")
    settings = settings_of(record, {})
    assert (settings.model, settings.search) == (DEFAULT_EMBEDDED, "duckduckgo")
    assert settings.openai_api_key.get_secret_value() == "sk-today"


def test_defaults_that_keys_chose_are_kept_and_the_keys_are_not():
    record = record_of(openai_api_key="sk-secret", tavily_api_key="tvly-secret")
    assert record.settings == {"model": DEFAULT_HOSTED, "search": "tavily"}


def test_a_run_on_documents_gains_no_engine_and_a_run_on_the_web_no_documents(
    tmp_path, monkeypatch
):
    private, public = record_of(docs=[tmp_path]), record_of()
    monkeypatch.setenv("TREESEEKER_SEARCH", "tavily")
    monkeypatch.setenv("TREESEEKER_DOCS", str(tmp_path))
    assert (settings_of(private, {}).docs, settings_of(private, {}).search) == ([tmp_path], None)
    assert settings_of(public, {}).docs == []
    assert settings_of(public, {"docs": [tmp_path]}).search is None


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ({"model": Script().model()}, {"model": "other"}),
        ({"search": Library()}, {"search": "tavily"}),
        ({"model": "m", "base_url": "http://me:secret@127.0.0.1:9"}, {"base_url": ADDRESS}),
    ],
)
def test_what_could_not_be_stored_is_asked_for_not_replaced_by_a_default(first, again):
    record = record_of(**first)
    [(name, value)] = again.items()
    assert "secret" not in record.model_dump_json()
    with pytest.raises(SettingsError, match=f"^{name}: .* give it again"):
        settings_of(record, {})
    assert getattr(settings_of(record, again), name) == value


def test_another_providers_key_is_never_pointed_at_the_openai_address(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    monkeypatch.setenv("OPENAI_BASE_URL", ADDRESS)
    of_anthropic, of_openai = record_of(model="anthropic:claude"), record_of(model="m")
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert settings_of(of_anthropic, {}).base_url is None
    assert settings_of(of_openai, {"model": "anthropic:claude"}).base_url is None
    assert settings_of(of_openai, {"model": "n"}).base_url == ADDRESS


def test_a_new_model_or_effort_drops_what_went_with_the_old():
    record = record_of(profile="compact", input_price=1, output_price=2, max_rounds=3)
    settings = settings_of(record, {"model": "other", "effort": "deep"})
    assert (settings.profile, settings.input_price, settings.max_rounds) == (None, None, None)


def test_a_model_file_is_found_again_from_another_folder(tmp_path):
    (tmp_path / "tiny.gguf").write_bytes(b"GGUF")
    assert record_of(model="local:tiny.gguf").settings["model"] == f"local:{tmp_path}/tiny.gguf"
