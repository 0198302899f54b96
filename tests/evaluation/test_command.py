import json
import logging
from pathlib import Path

import pytest

from benchmarks import pooled
from tests.evaluation.sealing import write_browsecomp, write_table
from tests.servers.openai import schema_name
from tests.servers.tavily import TavilyServer
from tests.servers.traces import TraceServer
from treeseeker.cli.main import main

ONE_SHOT = ["--method", "single-shot"]
BOTH = ["--method", "treeseeker", *ONE_SHOT]


@pytest.fixture
def engine(monkeypatch):
    page = {"url": "https://example.org/Zanzibar", "title": "Zanzibar"}
    with TavilyServer([page | {"content": "The mayor of Zanzibar is Ann Ek."}]) as server:
        monkeypatch.setenv("TAVILY_BASE_URL", server.url)
        monkeypatch.setenv("TAVILY_API_KEY", "tvly-test")
        yield server


def test_two_methods_are_scored_and_compared_on_the_corpus_alone(
    towns, endpoint, engine, monkeypatch, capsys
):
    monkeypatch.setenv("TREESEEKER_SEARCH", "tavily")
    assert main(["eval", "towns", *BOTH, "--json"]) == 0
    out, progress = capsys.readouterr()
    scores = json.loads(out)
    assert (scores["method"], scores["exact_match"]) == ("treeseeker", 1)
    assert scores["citation_recall"] == 1
    assert scores["methods"]["single-shot"]["exact_match"] == 0.5
    assert [(c["against"], c["wins"]) for c in scores["comparisons"]] == [("single-shot", 1)]
    assert sum(2 * m["model_calls"] for m in scores["methods"].values()) == len(endpoint.requests)
    assert "single-shot 2/2, 1 right." in progress
    assert "Bo Lind" in Path(scores["results"], "traces.jsonl").read_text(encoding="utf-8")
    assert engine.requests == []

    endpoint.requests.clear()
    assert pooled.main(["towns,towns", *BOTH]) == 0
    assert "won 2, lost 0" in capsys.readouterr().out
    assert endpoint.requests == []


def test_a_judge_grades_saved_answers_once_without_asking_again(towns, endpoint, capsys):
    main(["eval", "towns", *ONE_SHOT])
    endpoint.requests.clear()
    for _ in range(2):
        capsys.readouterr()
        main(["eval", "towns", *ONE_SHOT, "--judge-model", "judge", "--json"])
        scores = json.loads(capsys.readouterr().out)
        assert [scores[n] for n in ("exact_match", "judged_accuracy", "model_calls")] == [0.5, 1, 1]
    asked = sorted((schema_name(r), r["model"]) for r in endpoint.requests)
    assert asked == [("citations", "judge")] * 2 + [("grade", "judge")] * 2
    assert "Reference: Bo Lind\\nAnswer: Ann Ek" in json.dumps(endpoint.requests)


def test_citations_are_scored_by_whether_they_entail_their_claims(towns, endpoint, capsys):
    def judge(body):
        if schema_name(body) == "citations":
            claims = body["messages"][1]["content"].split("Claim ")[1:]
            return json.dumps({"entailed": ["Orla" in claim for claim in claims]})
        return reply(body)

    reply, endpoint.reply = endpoint.reply, judge
    main(["eval", "towns", "--judge-model", "judge", "--json"])
    scores = json.loads(capsys.readouterr().out)
    assert (scores["judged_accuracy"], scores["citation_entailment"]) == (1, 0.5)
    assert "Tresk: The mayor of Tresk is Bo Lind." in json.dumps(endpoint.requests)


@pytest.mark.parametrize("encrypted", [True, False])
def test_only_a_plain_set_leaves_its_text_in_files_logs_and_traces(
    encrypted, endpoint, engine, tmp_path, capsys, caplog
):
    row = "What is the mayor of Zanzibar?", "Ann Ek"
    file = write_browsecomp(*row) if encrypted else write_table("a.csv", ["prompt", "answer"], row)
    caplog.set_level(logging.DEBUG)
    with TraceServer() as tracer, tracer.configured(tracing=True):
        flags = ["--search", "tavily", "--judge-model", "judge", "--json"]
        assert main(["eval", str(file), *BOTH, *flags]) == 0
    out, progress = capsys.readouterr()
    assert [m["exact_match"] for m in json.loads(out)["methods"].values()] == [1, 1]
    written = [p.read_bytes() for p in tmp_path.rglob("*") if p.is_file() and p.name != file.name]
    sent = [request.body for request in tracer.requests]
    for words in (b"Zanzibar", b"Ann Ek"):
        assert [words in b"".join(place) for place in (written, sent)] == [not encrypted] * 2
        assert not (encrypted and words.decode() in out + progress + caplog.text)


def test_an_engine_that_refuses_its_key_ends_the_run_at_the_first_question(
    endpoint, engine, capsys
):
    write_table("a.csv", ["question", "answer"], ["Who?", "Ann Ek"], ["Where?", "Visby"])
    engine.key = "tvly-another"
    command = ["eval", "a.csv", "--search", "tavily", "--concurrency", "1"]
    assert main(command) == 3
    assert "refuses every query" in capsys.readouterr().err
    assert engine.queries == ["Who?"]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["towns", "--method", "reflexion"], "not one of treeseeker, single-shot, react"),
        (["towns", "--concurrency", "0"], "concurrency: must be 1 or more"),
        (["towns", "--offset", "2"], "has only 2 questions"),
        (["a.csv"], "has no corpus, so give --search or --docs"),
    ],
)
def test_wrong_usage_is_refused_before_any_call(towns, endpoint, capsys, flags, complaint):
    write_table("a.csv", ["question", "answer"], ["Who?", "Ann Ek"])
    assert main(["eval", *flags]) == 2
    assert complaint in capsys.readouterr().err
    assert endpoint.requests == []
