"""A clean step is one call, and the writer and the verifier work from every quote."""

import pytest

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
    move,
    options,
    research,
    search,
    sentences,
    write,
    written,
)

MAYOR = Page("Orla", "The mayor of Orla is Ann Ek.")
BIRTH = Page("Ann Ek", "The birthplace of Ann Ek is Visby.")
QUESTION = "What is the mayor of Orla?"


def names(script):
    return [name for name, _ in script.calls]


def hopping(prompt):
    """Follows the mayor to a birthplace, within one goal."""
    reply = extract(prompt)
    for found in reply["facts"] if reply["goals"] else []:
        if found["attribute"] == "mayor":
            reply["goals"][0]["next"] = [search(f"birthplace of {found['value']}")]
        else:
            reply["goals"][0] |= {"answers": [answer(found["value"], found["id"])], "done": True}
    return reply


async def test_one_look_up_takes_four_calls():
    script = Script()
    assert (await research(script, Library(MAYOR), QUESTION)).result.answer == "Ann Ek"
    assert names(script) == ["plan", "extract", "write", "verify"]


async def test_two_hops_in_one_goal_take_five_calls_and_the_answer_rests_on_both():
    script = Script(goal("Where?", queries=["Orla"]), extract=hopping)
    result = (await research(script, Library(MAYOR, BIRTH))).result
    assert names(script) == ["plan", "extract", "extract", "write", "verify"]
    assert (result.status, result.answer) == ("answered", "Visby")
    assert [claim.challenged for claim in result.claims] == [True, True]


async def test_a_wrong_hop_within_one_goal_is_repaired():
    library = Library(
        Page("Orla", "The mayor of Orla is Bo Lind.", "2016"),
        Page("Bo Lind", "The birthplace of Bo Lind is Kalmar."),
        Page("News", MAYOR.text, "2024", found_by="Orla mayor Bo Lind"),
        BIRTH,
    )
    go_on = {"goals": [options(exploit=move("birthplace of Ann Ek", branch=1))]}
    script = Script(goal("Where?", queries=["Orla"]), extract=hopping, decide=go_on)
    done = await research(script, library)
    assert done.result.answer == "Visby"
    assert done.statements(done.result.revisions[0].withdrawn) == [library.pages[1].text]
    assert "Bo Lind" not in script.prompts("decide")[0]


async def test_the_actions_of_a_step_share_one_reading_and_so_do_all_challenges():
    both = goal(QUESTION, actions=[search("Orla"), search("Ann Ek")])
    library = Library(
        MAYOR,
        BIRTH,
        Page("Gazette", f"Votes were counted. {MAYOR.text}", found_by="mayor Ann Ek"),
        Page("Almanac", f"We list births. {BIRTH.text}", found_by="birthplace Visby"),
    )

    def read(prompt):
        reply = extract(prompt)
        for progress in reply["goals"]:
            progress["answers"] = [answer("Ann Ek", 1, 2)]
        return reply

    script = Script(both, extract=read)
    result = (await research(script, library)).result
    assert [len(sentences(prompt)) for prompt in script.prompts("extract")] == [2, 4]
    assert [claim.independent_sources for claim in result.claims] == [2, 2]


async def test_explore_forks_from_an_earlier_step():
    moves = iter(
        [options(exploit=move("Tarn", branch=1)), options(explore=move("Orla", from_step=1))]
    )
    script = Script(goal(QUESTION, queries=["Ann Ek"]), decide=lambda _: {"goals": [next(moves)]})
    done = await research(script, Library(MAYOR, BIRTH, Page("Tarn", "The end of Tarn is Vik.")))
    assert [node.parent for node in done.run.goals["G1"].tree.values()][:3] == [None, "N1", "N1"]


async def test_goals_that_ask_the_same_are_searched_once_and_a_known_fact_needs_no_search():
    page = Page("Orla", f"{MAYOR.text} {BIRTH.text}")
    script = Script(goal(QUESTION), goal(QUESTION.lower()), goal("What is the birthplace of {G2}?"))
    done = await research(script, Library(page))
    assert (done.result.answer, done.run.rounds) == ("Visby", 1)
    assert [reused["goal"] for reused in done.logged("goal_reused")] == ["G2", "G3"]


ASSUMPTION = "whoever opens the council is its mayor"


def likely_mayor(prompt):
    if "opened the council" not in prompt:
        return extract(prompt)
    likely = [{"fact": "N1", "assumes": ASSUMPTION}]
    return extraction([fact(1, "Orla", "mayor", "Ann Ek")], [answer("Ann Ek", 1)], likely=likely)


async def test_a_likely_fact_carries_the_chain_on_and_its_assumption_reaches_everyone():
    script = Script(goal(QUESTION), goal("What is the birthplace of {G1}?"), extract=likely_mayor)
    library = Library(Page("Orla", "Ann Ek opened the council.", found_by="mayor of Orla"), BIRTH)
    result = (await research(script, library)).result
    assert (result.status, result.answer) == ("partial", "Visby")
    assert result.evidence[0].assumption == ASSUMPTION
    for told in (result.assumptions[0], *script.prompts("write"), *script.prompts("verify")):
        assert ASSUMPTION in told


async def test_a_later_fact_overturns_a_likely_one():
    script = Script(goal(QUESTION), goal("What is the birthplace of {G1}?"), extract=likely_mayor)
    library = Library(
        Page("Orla", "Ann Ek opened the council.", "2016", found_by="mayor of Orla"),
        Page("News", "The mayor of Orla is Bo Lind.", "2024", found_by="birthplace of Ann Ek"),
        Page("Bo Lind", "The birthplace of Bo Lind is Kalmar."),
    )
    result = (await research(script, library)).result
    assert (result.status, result.answer, result.assumptions) == ("answered", "Kalmar", [])


async def test_the_writer_can_send_the_graph_back_but_not_for_ever():
    def wants_more(prompt):
        return write(prompt) | {"missing": ["What is the birthplace of Ann Ek?"]}

    script = Script(write=wants_more)
    done = await research(script, Library(MAYOR, BIRTH), QUESTION)
    assert names(script) == ["plan", "extract", "write", "extract", "write", "verify"]
    assert [item.quote for item in done.result.evidence] == [MAYOR.text, BIRTH.text]


async def test_what_the_writer_asks_for_may_be_a_yes_or_no():
    def confirm(prompt):
        if "Is Ann Ek in office?" not in prompt:
            return extract(prompt)
        return extraction([fact(1, "Ann Ek", "in office", "yes")], [answer("yes", 1)])

    def wants_more(prompt):
        return write(prompt) | {"missing": ["Is Ann Ek in office?"]}

    script = Script(write=wants_more, extract=confirm)
    await research(script, Library(MAYOR, BIRTH), QUESTION)
    assert "Is Ann Ek in office? -> yes" in script.prompts("write")[1]


async def test_an_explanation_is_written_from_whole_passages_as_numbered_steps():
    page = Page("Restore", "Stop the server. Copy the files back. Never skip the log.")
    kept = extraction([fact("1-3", "Restore", "procedure", None)], done=True)
    steps = [
        claim(text, 1) for text in ("Stop the server.", "Copy the files back.", "Ask Bo Lind.")
    ]
    script = Script(
        goal("How to restore?", "findings"),
        extract=kept,
        write=written("Stop it, and copy back.", *steps, form="steps"),
    )
    result = (await research(script, Library(page))).result
    assert f"«{page.text}»" in script.prompts("write")[0]
    assert result.report == "1. Stop the server. [E1]\n2. Copy the files back. [E1]"
    assert (result.status, [c.verified for c in result.claims]) == ("partial", [True, True, False])


async def test_all_ten_quotes_of_a_claim_reach_the_verifier():
    ships = [f"The ship of Pier{letter} is Tern{letter}." for letter in "abcdefghij"]
    everything = claim("Ternj lies at Pierj.", *range(1, 11))

    def read(prompt):
        return extraction(extract(prompt)["facts"], [answer("Ternj", *range(1, 11))])

    script = Script(extract=read, write=written("Ternj", everything))
    result = (await research(script, Library(Page("Piers", " ".join(ships))), "Piers?")).result
    assert all(ship in script.prompts("verify")[0] for ship in ships)
    assert result.status == "answered"


@pytest.mark.parametrize(
    "planted", ["Christina Anderson", "Christopher Anderson", "Chris Andersen"]
)
async def test_a_near_name_is_not_verified_though_the_model_passes_it(planted):
    page = Page("Orla", "The mayor of Orla is Christopher Andersen.")
    draft = written("Christopher Andersen", claim(page.text, 1), claim(f"It is {planted}.", 1))
    script = Script(write=draft)
    result = (await research(script, Library(page), QUESTION)).result
    assert [claim.verified for claim in result.claims] == [True, False]
    assert len(script.prompts("write")) == 2


CREW = ["Anna", "Boris", "Carla", "Dmitri", "Edith"]


@pytest.mark.parametrize(
    ("said", "claimed", "kept"), [(["Zorro", *CREW], CREW, CREW), (CREW[:2], CREW[:2], CREW[:2])]
)
async def test_a_writer_that_adds_or_drops_a_member_leaves_the_list_partial(said, claimed, kept):
    claims = [claim(f"The crew of Skua is {name}.", n) for n, name in enumerate(claimed, 1)]
    reply = written(", ".join(said), *claims)
    script = Script(goal("What is the crew of Skua?", "list"), write=reply)
    page = Page("Skua", " ".join(f"The crew of Skua is {name}." for name in CREW))
    result = (await research(script, Library(page))).result
    assert (result.status, result.answer, len(result.warnings)) == ("partial", ", ".join(kept), 1)


async def test_a_wrong_figure_that_opens_the_answer_is_caught():
    text = "The loss of Skua is 12 sailors in the storm."
    reply = written("97 sailors in the storm", claim(text, 1))
    script = Script(goal("What is the loss of Skua?"), write=reply)
    assert (await research(script, Library(Page("Skua", text)))).result.answer is None


@pytest.mark.parametrize(
    ("operation", "operands"),
    [
        ("sum", [{"label": "Tern", "value": "4", "read_as": "40"}]),
        ("count", [{"label": "Tern", "value": "4"}] * 2),
    ],
)
async def test_an_altered_or_repeated_operand_gives_no_answer(operation, operands):
    computed = answer("", 1, computed={"operation": operation, "operands": operands})
    reply = extraction([fact(1, "Tern", "fare", "4")], [computed])
    script = Script(goal("What is the fare of Tern?"), extract=reply)
    finished = await research(script, Library(Page("Tern", "The fare of Tern is 4.")))
    assert finished.run.goals["G1"].answers == []


async def test_the_writer_sees_a_second_source_where_the_first_does_not_say_it_all():
    pages = Page("Orla", "Ann Ek won.", "2024"), Page("Rolls", MAYOR.text, "2020", "Orla")
    reply = extraction([fact(n, "Orla", "mayor", "Ann Ek") for n in (1, 2)], [answer("Ann Ek", 1)])
    for title, is_shown in (("Orla", False), ("News", True)):
        pages[0].title, pages[0].found_by = title, "Orla"
        script = Script(extract=reply)
        await research(script, Library(*pages), QUESTION)
        assert (MAYOR.text in script.prompts("write")[0]) == is_shown
