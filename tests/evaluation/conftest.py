import json

import pytest

from tests.evaluation.sittings import step, write_suite
from tests.scripted import Script
from tests.servers.openai import OpenAIServer, schema_name

CORPUS = [
    {"id": "orla", "title": "Orla", "text": "The mayor of Orla is Ann Ek."},
    {"id": "tresk", "title": "Tresk", "text": "The mayor of Tresk is Bo Lind."},
]
QUESTIONS = [
    {
        "id": page["id"],
        "question": f"What is the mayor of {page['title']}?",
        "answers": [mayor],
        "supporting": [page["id"]],
    }
    for page, mayor in zip(CORPUS, ["Ann Ek", "Bo Lind"], strict=True)
]


@pytest.fixture
def towns():
    return write_suite("towns", QUESTIONS, CORPUS)


@pytest.fixture
def endpoint(monkeypatch):
    """As the graph's model it reads well, as single-shot it says "Ann Ek", and it passes all."""
    script = Script()
    fixed = {
        "answer": step("answer", "Ann Ek", sources=[1]),
        "grade": {"reason": "The same.", "correct": True},
        "citations": {"entailed": [True]},
    }

    def reply(body):
        name = schema_name(body)
        return json.dumps(fixed[name]) if name in fixed else script.over_http(body)

    with OpenAIServer(reply) as server:
        monkeypatch.setenv("TREESEEKER_MODEL", "any")
        monkeypatch.setenv("TREESEEKER_BASE_URL", server.url)
        yield server
