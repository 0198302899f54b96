"""Budgets hold across parallel branches, and keep back enough to write the answer."""

import re
from itertools import count
from types import SimpleNamespace

import pytest
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from tests.scripted import Script, goal, move, options, research, written
from treeseeker.nodes import deps
from treeseeker.nodes.treesearch import step
from treeseeker.state import usage

PRICES = {"input_price": 10, "output_price": 30}


class Endless(BaseRetriever):
    """Answers one goal. For the others there is always something new, and never the answer."""

    def _get_relevant_documents(self, query, *, run_manager=None):
        name = re.sub(r"\W", "", query)
        text = "The mayor of Orla is Ann Ek." if "Orla" in query else f"The age of {name} is 7."
        return [Document(text, metadata={"url": f"library:{name}"})]


class Tireless(Script):
    """Counts what a provider would bill, and takes ten seconds a call on a clock of its own."""

    def __init__(self):
        rivers = [goal(f"What is the length of {river}?") for river in ("Tarn", "Spey", "Dee")]
        super().__init__(goal("What is the mayor of Orla?"), *rivers, decide=self.go_on)
        self.replies["write"] = self.about_the_mayor(self.replies["write"])
        self.clues, self.read, self.wrote, self.now = count(), 0, 0, 0.0

    def go_on(self, prompt):
        numbers = range(1, prompt.count("## Goal ") + 1)
        moves = {number: move(f"Clue{next(self.clues)}", branch=1) for number in numbers}
        return {"goals": [options(number, exploit=moves[number]) for number in numbers]}

    @staticmethod
    def about_the_mayor(write):
        def reply(prompt):
            [section] = write(prompt)["sections"]
            return written("Ann Ek", *(c for c in section["claims"] if "Ann Ek" in c["text"]))

        return reply

    def __call__(self, instructions, prompt):
        reply = super().__call__(instructions, prompt)
        self.read += len(instructions + prompt) // 4
        self.wrote += len(reply) // 4
        self.now += 10
        return reply


def assert_it_stopped_in_parallel_and_still_answered(done, limit):
    result = done.result
    assert len(done.logged("round")[0]["goals"]) > 1
    assert (result.stop_reason, result.answer) == (limit, "Ann Ek")
    assert [claim.verified for claim in result.claims] == [True]
    assert result.warnings == []


@pytest.mark.parametrize("limit", [16_000, 30_000])
async def test_a_token_budget_holds_and_leaves_enough_to_answer(limit):
    script = Tireless()
    done = await research(script, Endless(), max_tokens=limit)
    assert limit / 3 < script.read + script.wrote == done.result.usage.tokens <= limit
    assert_it_stopped_in_parallel_and_still_answered(done, "max_tokens")


async def test_a_cost_budget_holds_and_leaves_enough_to_answer():
    script, limit = Tireless(), 0.4
    done = await research(script, Endless(), max_cost=limit, **PRICES)
    billed = (script.read * 10 + script.wrote * 30) / 1e6
    assert done.result.usage.cost_usd == pytest.approx(billed)
    assert limit / 3 < billed <= limit
    assert_it_stopped_in_parallel_and_still_answered(done, "max_cost")


async def test_a_cost_budget_too_small_to_share_is_spent_on_fewer_branches():
    result = (await research(Tireless(), Endless(), max_cost=0.15, **PRICES)).result
    assert (result.stop_reason, result.answer) == ("max_cost", "Ann Ek")
    assert result.usage.cost_usd <= 0.15


async def test_an_answer_is_partial_when_the_budget_left_goals_open_whatever_the_writer_says():
    result = (await research(Tireless(), Endless(), max_rounds=1)).result
    assert (result.status, result.answer, len(result.unresolved)) == ("partial", "Ann Ek", 3)


async def test_a_time_budget_holds_and_leaves_enough_to_answer(monkeypatch):
    script = Tireless()
    for module in (usage, deps, step):
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: script.now))
    done = await research(script, Endless(), max_seconds=160)
    assert 80 < done.result.usage.seconds <= 160
    assert_it_stopped_in_parallel_and_still_answered(done, "max_seconds")


async def test_a_time_budget_ends_branches_whose_calls_hang():
    script = Tireless()
    done = await research(
        script, Endless(), delay=lambda prompt: 3600 * ("\n1| " in prompt), max_seconds=0.3
    )
    assert (done.result.stop_reason, done.result.answer) == ("max_seconds", None)
    assert script.prompts("extract") == []
