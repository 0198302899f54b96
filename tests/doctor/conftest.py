import os
from types import SimpleNamespace

import pytest

from tests.servers.openai import OpenAIServer
from tests.servers.tavily import TavilyServer
from treeseeker.tools.search import retries

PAGE = {"url": "https://example.org/oslo", "title": "Oslo", "content": "Oslo is the capital."}


@pytest.fixture
def world(isolated, monkeypatch, tmp_path):
    """A model and a search engine that work, and an environment that is put back afterwards."""
    monkeypatch.setattr(retries, "FIRST_WAIT", 0)
    before = dict(os.environ)
    for name in [n for n in before if n.lower().endswith("_proxy") or n.startswith("SSL_CERT")]:
        del os.environ[name]
    # Each client would load all of the system's authorities, which takes longer than a test.
    os.environ["SSL_CERT_DIR"] = str(tmp_path)
    with (
        OpenAIServer(lambda body: '{"city": "Oslo"}') as model,
        TavilyServer([PAGE], key="planted-search-key") as search,
    ):
        os.environ.update(
            TREESEEKER_MODEL="small",
            OPENAI_BASE_URL=model.url,
            OPENAI_API_KEY="planted-model-key",
            TAVILY_BASE_URL=search.url,
            TAVILY_API_KEY=search.key,
        )
        yield SimpleNamespace(model=model, search=search)
    os.environ.clear()
    os.environ.update(before)
