"""Whatever fails, a failure is never turned into an answer or into "not found"."""

import asyncio
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scripted import DEFAULTS, Library, Page, Script, goal, research
from treeseeker import build_graph

PAGES = [Page("Orla", "The mayor of Orla is Ann Ek."), Page("Ann Ek", "The age of Ann Ek is 40.")]
GOALS = [goal("What is the mayor of Orla?"), goal("What is the age of {G1}?")]
REVISED = {"goals": [goal("What is the head of Orla?", queries=["Orla head"])], "relies_on": []}


class Flaky(Library):
    fails: object = None

    def _get_relevant_documents(self, query, *, run_manager=None):
        if self.fails():
            raise ConnectionError("down")
        return super()._get_relevant_documents(query)


def outcome(seed, search_failures, model_failures, max_rounds):
    dice, library = random.Random(seed), Flaky(*PAGES)
    library.fails = lambda: dice.random() < search_failures

    def flaky(reply):
        def answer(prompt):
            if dice.random() < model_failures:
                return dice.choice(["", "{}", "I cannot."])
            return reply(prompt) if callable(reply) else reply

        return answer

    replies = DEFAULTS | {"plan": {"goals": GOALS}, "replan": REVISED}
    script = Script(**{name: flaky(reply) for name, reply in replies.items()})
    question = "What is the age of the mayor of Orla?"
    return asyncio.run(research(script, library, question, max_rounds=max_rounds)).result


@settings(max_examples=25)
@given(
    seed=st.integers(0, 10**6),
    failures=st.sampled_from([(1, 0), (1, 0.5), (0, 1), (0.5, 1), (0.5, 0.5), (0.3, 0.3)]),
    max_rounds=st.integers(1, 8),
)
def test_a_run_that_could_not_search_or_ask_has_failed(seed, failures, max_rounds):
    result = outcome(seed, *failures, max_rounds)
    if 1 in failures:
        assert (result.status, result.answer) == ("failed", None)
    assert result.status != "answered" or result.answer in ("40", "Ann Ek")
    assert result.status != "failed" or result.warnings


def test_a_revised_plan_does_not_hide_that_every_search_failed():
    result = outcome(0, 1, 0, max_rounds=2)
    assert result.status == "failed"
    assert "What is the mayor of Orla?" in [q for gap in result.unresolved for q in gap.queries]


async def test_a_model_that_hangs_is_named_as_the_cause_and_the_user_is_told_meanwhile(monkeypatch):
    monkeypatch.setattr("treeseeker.models.caller.NOTICE_SECONDS", 0.05)
    graph = build_graph(model=Script().model(delay=60), search=Library(*PAGES), max_seconds=1)
    parts = graph.astream({"question": "Who?"}, stream_mode="custom")
    events = [event async for event in parts]
    assert "waiting" in [event["type"] for event in events]
    assert (events[-1]["data"]["status"], events[-1]["data"]["stop_reason"]) == (
        "failed",
        "model_failed",
    )
