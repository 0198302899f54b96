import gc
import os
from pathlib import Path

import pytest
import trustme
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
OUTSIDE = ("TREESEEKER_", "OPENAI_", "TAVILY_", "SEARXNG_", "LANGSMITH_", "LANGCHAIN_")


@pytest.fixture(scope="session")
def one_authority(tmp_path_factory):
    """No test reaches the internet, and each new client would read all of its authorities."""
    path = tmp_path_factory.mktemp("tls") / "authority.pem"
    trustme.CA().cert_pem.write_to_path(path)
    return str(path)


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path, request):
    """No test sees the developer's keys, `.env` file or stored runs."""
    for name in [name for name in os.environ if name.startswith(OUTSIDE)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TREESEEKER_HOME", str(tmp_path / "home"))
    if not any(map(request.node.get_closest_marker, ("real_model", "postgres"))):  # They download.
        monkeypatch.setenv("SSL_CERT_FILE", request.getfixturevalue("one_authority"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public test data is not beside the checkout, in ../shared/data")
    return SHARED_DATA


def pytest_collection_finish():
    """The libraries are loaded by now, and the collector need not walk them again and again."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
