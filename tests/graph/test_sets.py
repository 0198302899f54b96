"""Sets of any size, each member with its own support."""

from itertools import product
from pathlib import Path

import pytest

import treeseeker
from tests.scripted import (
    Library,
    Page,
    Script,
    answer,
    claim,
    extract,
    extraction,
    fact,
    goal,
    research,
    written,
)

CREW = [f"Sailor{a}{b}" for a, b in product("abcdefghijklmnopqrst", "abcdefghij")]


def total(prompt):
    numbers = range(1, prompt.count(" -> ") + 1)
    return {
        "operation": "sum",
        "operands": [{"number": n, "label": "", "read_as": None} for n in numbers],
    }


def the_sum(prompt):
    return written(prompt.rpartition(" = ")[2].split()[0], claim("That is the sum.", derivation=1))


@pytest.mark.parametrize("size", [25, pytest.param(200, marks=pytest.mark.slow)])
def test_every_member_comes_back_and_a_wrong_one_takes_only_its_own_work(size):
    ages = {name: 20 + number % 7 for number, name in enumerate(CREW[:size])}
    roll = "\n".join(f"The crew of Skua is {name}." for name in ages)
    pages = [Page(name, f"The age of {name} is {age}.") for name, age in ages.items()]
    library = Library(*pages)
    Path("roll.txt").write_text(roll)
    script = Script(
        goal("What is the crew of Skua?", "list", actions=[{"tool": "read", "document": "roll"}]),
        goal("What is the age of {G1}?"),
        goal("How old are they together?", "derived", ["G2"]),
        derive=total,
        write=the_sum,
    )
    tools = {"model": script.model(), "search": library}
    first = treeseeker.ask("How old is the crew?", docs=["roll.txt"], **tools)
    assert (first.status, first.answer) == ("answered", str(sum(ages.values())))
    assert len(first.evidence) == 2 * size
    assert first.usage.model_calls <= 5 + -(-size // 20) + size // 50

    library.queries.clear()
    wrong = next(item.id for item in first.evidence if item.quote.endswith(f"is {CREW[17]}."))
    second = treeseeker.correct(first, evidence=wrong, wrong=True, **tools)
    assert second.answer == str(sum(ages.values()) - ages[CREW[17]])
    [revision] = second.revisions
    withdrawn = [item.quote for item in second.evidence if item.id in revision.withdrawn]
    assert withdrawn == [pages[17].text]
    assert library.queries == []


async def test_an_empty_set_is_an_answer_and_so_is_what_is_asked_of_its_members():
    page = Page("Skua", "Skua sails with no crew.")
    none = extraction([fact(1, "Skua", "crew", "no crew")], [answer("none", 1)])
    script = Script(
        goal("What is the crew of Skua?", "list"), goal("How old is {G1}?"), extract=none
    )
    library = Library(page)
    result = (await research(script, library)).result
    assert (result.status, result.answer) == ("answered", "none")
    assert not any("How old" in query for query in library.queries)


async def test_a_member_whose_claim_fails_is_left_out_and_the_others_stay():
    def verify(prompt):
        verdicts = [{"claim": n, "entailed": n != 2} for n in (1, 2, 3)]
        return {"claims": verdicts, "answer_follows": True}

    text = " ".join(f"The crew of Skua is {name}." for name in CREW[:3])
    script = Script(
        goal("What is the crew of Skua?", "list"), extract=extract, verify=verify, write=""
    )
    result = (await research(script, Library(Page("Skua", text)))).result
    assert (result.status, result.answer) == ("partial", f"{CREW[0]}, {CREW[2]}")
    assert "1 of the members are left out" in result.warnings[-1]
