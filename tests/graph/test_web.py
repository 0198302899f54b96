"""Whole runs through the real OpenAI and Tavily clients, against loopback servers."""

import io
import re

import pytest
from reportlab.platypus import SimpleDocTemplate, Table

import treeseeker
from tests.scripted import (
    Script,
    answer,
    extraction,
    fact,
    goal,
    move,
    options,
    read,
    research,
    sentences,
)
from tests.servers.openai import OpenAIServer
from tests.servers.site import Response, Site, article
from tests.servers.tavily import TavilyServer, refusal
from treeseeker.tools.search import retries

QUESTION = "What is the mayor of Orla?"
MAYOR = {
    "url": "https://example.org/orla",
    "title": "Orla",
    "content": "The mayor of Orla is Ann Ek.",
}


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_WAIT", 0)


def test_the_answer_is_reached_by_a_result_a_link_and_a_table_in_a_pdf():
    rows = [["Port", "Berths", "Depth"], ["Tarn", "12", "7 m"], ["Orla", "31", "9 m"]]
    table = Table(rows, style=[("GRID", (0, 0), (-1, -1), 1, "black")])
    SimpleDocTemplate(pdf := io.BytesIO()).build([table])
    index = article(
        "The authority surveys every port on the coast once in five years, and prints its tables. "
        'See <a href="/jobs">vacancies</a> and the <a href="/survey.pdf">survey of berths</a>.'
    )

    def follow(prompt):
        wanted = "survey of berths" if "survey of berths <" in prompt else "Port authority"
        [line] = [x for x in prompt.splitlines() if re.match(r"D\d ", x) and f"{wanted} <" in x]
        return {"goals": [options(exploit=move(read(int(line[1]), find="berths"), branch=1))]}

    def reader(prompt):
        facts = [
            fact(n, "Orla", "berths", "31") for n, text in sentences(prompt) if "Berths: 31" in text
        ]
        return extraction(facts, [answer("31", 1)] * len(facts))

    script = Script(decide=follow, extract=reader)
    pages = {"/": index, "/survey.pdf": Response(pdf.getvalue(), content_type="application/pdf")}
    with Site(pages) as site, OpenAIServer(script.over_http) as model:
        hit = {"url": f"{site.url}/", "title": "Port authority", "content": "We survey ports."}
        with TavilyServer([hit]) as tavily:
            result = treeseeker.ask(
                "How many berths has Orla?",
                model="any",
                base_url=model.url,
                search="tavily",
                tavily_base_url=tavily.url,
                allow_private_hosts=True,
            )
    assert (result.status, result.answer, result.usage.pages) == ("answered", "31", 2)
    [evidence] = result.evidence
    assert evidence.quote == "Port: Orla | Berths: 31 | Depth: 9 m"
    assert (evidence.source.uri, evidence.source.page) == (f"{site.url}/survey.pdf", 1)


async def test_find_reads_another_part_of_an_opened_page():
    filler = "</p><p>".join(
        f"The mayor of Orla spoke in year {n}, at length. " * 9 for n in range(30)
    )
    steps = iter([move(read(1, find="Ek elected"), branch=1)])

    def reader(prompt):
        facts = [
            fact(n, "Orla", "mayor", "Ann Ek") for n, text in sentences(prompt) if "elected" in text
        ]
        return extraction(facts, [answer("Ann Ek", 1)] * len(facts))

    script = Script(
        extract=reader, decide=lambda _: {"goals": [options(exploit=next(steps, None))]}
    )
    with (
        Site({"/": article(f"{filler}</p><p>Voters elected Ann Ek.")}) as site,
        TavilyServer() as t,
    ):
        settings = {"tavily_base_url": t.url, "allow_private_hosts": True}
        done = await research(
            script, "tavily", f"Who is the mayor of Orla? {site.url}/", **settings
        )
        assert [request.path for request in site.requests].count("/") == 1
    assert [d["action"]["tool"] for d in done.logged("decision")][:2] == ["read", "read"]
    assert done.result.answer == "Ann Ek"


async def test_a_cookie_wall_is_not_evidence_and_the_next_result_is_tried():
    wall = article("Please enable JavaScript and cookies to continue.", title="Just a moment...")
    script = Script(decide={"goals": [options(exploit=move(read(1), branch=1))]})
    with Site({"/wall": wall, "/town": article(MAYOR["content"])}) as site:
        hits = [
            {"url": f"{site.url}/{p}", "title": p, "content": "About us."} for p in ("wall", "town")
        ]
        with TavilyServer(hits) as tavily:
            settings = {"tavily_base_url": tavily.url, "allow_private_hosts": True}
            result = (await research(script, "tavily", QUESTION, **settings)).result
    assert [item.source.uri for item in result.evidence] == [f"{site.url}/town"]
    assert "/wall" in result.warnings[0]


async def test_when_one_branchs_search_fails_the_others_finish_with_a_warning():
    script = Script(goal("What is the length of Tarn?"), goal(QUESTION))
    with TavilyServer(lambda q: refusal(500, "Oops") if "Tarn" in q else [MAYOR]) as tavily:
        result = (await research(script, "tavily", tavily_base_url=tavily.url)).result
    assert (result.status, result.answer) == ("partial", "Ann Ek")
    assert "search failed" in result.warnings[0]
    assert "What is the length of Tarn?" in [gap.goal for gap in result.unresolved]


async def test_when_every_search_fails_the_run_has_failed():
    with TavilyServer(lambda query: refusal(500, "Oops")) as tavily:
        result = (await research(Script(), "tavily", QUESTION, tavily_base_url=tavily.url)).result
    assert (result.status, result.answer, result.claims) == ("failed", None, [])


async def test_a_spent_quota_stops_the_run_at_once():
    script = Script(goal(QUESTION, queries=["one", "two", "three"]))
    with TavilyServer(lambda query: refusal(432, "This exceeds your plan's limit.")) as tavily:
        settings = {"tavily_base_url": tavily.url, "tavily_api_key": "tvly-test"}
        result = (await research(script, "tavily", **settings)).result
        assert tavily.queries == ["one"]
    assert (result.status, result.stop_reason) == ("failed", "search_failed")
    assert "quota" in result.warnings[0]


async def test_passages_that_the_model_could_not_read_are_a_failure_not_an_absence():
    with TavilyServer([MAYOR]) as tavily:
        done = await research(Script(extract="No."), "tavily", QUESTION, tavily_base_url=tavily.url)
    assert done.result.status == "failed"


async def test_a_search_that_the_model_could_not_steer_is_a_failure_not_an_absence():
    with TavilyServer([]) as tavily:
        done = await research(Script(decide="No."), "tavily", QUESTION, tavily_base_url=tavily.url)
    assert done.result.status == "failed"


async def test_with_documents_and_the_web_it_warns_and_logs_every_query_as_sent(tmp_path):
    (tmp_path / "notes.txt").write_text("The length of Tarn is 88 km.")
    script = Script(goal("What is the length of Tarn?"), goal(QUESTION, queries=["Orla " * 90]))
    with TavilyServer([MAYOR]) as tavily:
        done = await research(
            script, "tavily", docs=[tmp_path / "notes.txt"], tavily_base_url=tavily.url
        )
        sent = tavily.queries
    assert {item.source.kind for item in done.result.evidence} == {"file", "web"}
    assert "may carry words from your documents" in done.result.warnings[0]
    assert set(sent) == {decision["action"]["text"] for decision in done.logged("decision")}
