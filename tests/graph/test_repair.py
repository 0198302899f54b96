"""Contradiction and repair, through the compiled graph."""

import pytest

from tests.scripted import Library, Page, Script, extract, goal, move, options, research

STALE = Page("Orla", "The mayor of Orla is Bo Lind.", "2016")
RIVER = Page("Tarn", "The length of Tarn is 88 km.")


def chain_with_a_late_correction():
    script = Script(
        goal("What is the length of Tarn?"),
        goal("What is the mayor of Orla?"),
        goal("What is the birthplace of {G2}?"),
        goal("What is the county of {G3}?"),
        goal("What is the seat of {G4}?"),
    )
    library = Library(
        RIVER,
        STALE,
        Page("Bo Lind", "The birthplace of Bo Lind is Kalmar."),
        Page("Kalmar", "The county of Kalmar is Smolen."),
        Page("Smolen", "The seat of Smolen is Vaxa."),
        Page("News", "The mayor of Orla is Ann Ek.", "2024", found_by="seat of Smolen"),
        Page("Ann Ek", "The birthplace of Ann Ek is Visby."),
        Page("Visby", "The county of Visby is Gotland."),
        Page("Gotland", "The seat of Gotland is Roma."),
    )
    return script, library


@pytest.mark.parametrize("mode", ["selective", "subtree"])
async def test_a_wrong_bridge_is_repaired_three_goals_later(mode):
    script, library = chain_with_a_late_correction()
    done = await research(script, library, repair=mode)
    result = done.result
    assert (result.status, result.answer) == ("answered", "Roma")
    [revision] = result.revisions
    assert done.statements(revision.old) == ["The mayor of Orla is Bo Lind."]
    assert done.statements(revision.new) == ["The mayor of Orla is Ann Ek."]
    assert done.statements(revision.withdrawn) == [
        "The birthplace of Bo Lind is Kalmar.",
        "The county of Kalmar is Smolen.",
        "The seat of Smolen is Vaxa.",
    ]
    assert done.logged("repair")[0]["reopened"] == ["G2", "G3", "G4", "G5"]
    assert library.queries.count("What is the length of Tarn?") == 1
    assert library.queries.count("What is the mayor of Orla?") == 1


async def test_a_repair_leaves_an_independent_goal_as_an_undisturbed_run_has_it():
    script, library = chain_with_a_late_correction()
    repaired = (await research(script, library)).run.goals["G1"]
    library.pages = [page for page in library.pages if page.title != "News"]
    undisturbed = (await research(script, library)).run.goals["G1"]
    assert repaired.tree["N1"] == undisturbed.tree["N1"]
    assert (repaired.status, repaired.answers) == ("resolved", undisturbed.answers)


async def test_withdrawn_work_leaves_every_later_prompt_and_citation():
    script, library = chain_with_a_late_correction()
    result = (await research(script, library)).result
    names = [name for name, _ in script.calls]
    later = "\n".join(prompt for _, prompt in script.calls[names.index("confirm") + 1 :])
    assert "Roma" in later
    assert not any(word in later for word in ("Bo Lind", "Kalmar", "Smolen", "Vaxa"))
    cited = {id for claim in result.claims for id in claim.evidence}
    assert {item.status for item in result.evidence if item.id in cited} == {"active"}


async def test_two_repairs_fall_in_one_round():
    script = Script(
        goal("What is the mayor of Orla?"),
        goal("What is the mayor of Tarn?"),
        goal("What is the birthplace of {G1}?"),
        goal("What is the birthplace of {G2}?"),
    )
    # Each correction is found by the very step that the other one withdraws.
    library = Library(
        STALE,
        Page("Tarn", "The mayor of Tarn is Cy Holm.", "2016"),
        Page("Tarn News", "The mayor of Tarn is Di Moss.", "2024", found_by="Bo Lind"),
        Page("Orla News", "The mayor of Orla is Ann Ek.", "2024", found_by="Cy Holm"),
        Page("Ann Ek", "The birthplace of Ann Ek is Visby."),
        Page("Di Moss", "The birthplace of Di Moss is Lund."),
    )
    done = await research(script, library)
    assert len(script.prompts("confirm")) == 1
    assert len(done.result.revisions) == 2
    answers = [goal.answers[0].value for goal in done.run.goals.values() if goal.answers]
    assert answers == ["Ann Ek", "Di Moss", "Visby", "Lund"]


async def test_a_namesake_is_no_conflict():
    ruling = {"conflict": 1, "reason": "Two towns.", "verdict": "no_conflict"}
    script = Script(
        goal("What is the mayor of Orla?"),
        goal("What is the birthplace of {G1}?"),
        confirm={"rulings": [ruling]},
    )
    library = Library(
        STALE,
        Page("Bo Lind", "The birthplace of Bo Lind is Kalmar."),
        Page("Orla, Texas", "The mayor of Orla is Hank Day.", "2024", found_by="birthplace"),
    )
    result = (await research(script, library)).result
    assert "Orla, Texas" in script.prompts("confirm")[0]
    assert (result.status, result.answer) == ("answered", "Kalmar")
    assert result.revisions == result.disputes == []


async def test_an_unsettled_dispute_reaches_the_user_and_dependants_follow_both_sides():
    script = Script(goal("What is the mayor of Orla?"), goal("What is the birthplace of {G1}?"))
    library = Library(
        STALE,
        Page("Bo Lind", "The birthplace of Bo Lind is Kalmar."),
        Page("Gazette", "The mayor of Orla is Ann Ek.", found_by="birthplace of Bo Lind"),
        Page("Ann Ek", "The birthplace of Ann Ek is Visby."),
    )
    done = await research(script, library)
    [dispute] = done.result.disputes
    assert done.statements(dispute.evidence) == [STALE.text, "The mayor of Orla is Ann Ek."]
    assert (done.result.status, done.result.revisions) == ("partial", [])
    assert [goal["answers"] for goal in done.logged("goal_resolved")][1:] == [["Kalmar"], ["Visby"]]
    assert "In dispute: facts" in script.prompts("write")[0]


async def test_a_list_fans_out_and_its_goals_go_when_it_proves_wrong():
    members = [{"number": n, "label": "", "read_as": None} for n in (1, 2)]
    script = Script(
        goal("What is the crew of Skua?", "list"),
        goal("What is the age of {G1}?"),
        goal("How old are they together?", "derived", ["G2"]),
        derive={"operation": "sum", "operands": members},
    )
    ages = {"Al Ek": 30, "Bo Lind": 40, "Cy Holm": 50, "Di Moss": 21}
    library = Library(
        Page("Skua", "The crew of Skua is Al Ek, Bo Lind, Cy Holm.", "2016"),
        Page("Log", "The crew of Skua is Al Ek, Di Moss.", "2024", found_by="age of Cy Holm"),
        *(
            Page(name, f"The age of {name} is {age}.", found_by=f"age of {name}")
            for name, age in ages.items()
        ),
    )
    done = await research(script, library)
    assert done.logged("round")[1]["goals"] == ["G2.1", "G2.2", "G2.3"]
    assert done.logged("repair")[0]["dropped"] == ["G2.1", "G2.2", "G2.3"]
    in_force = [goal.asked for goal in done.run.goals.values() if goal.origin and goal.in_plan]
    assert in_force == ["What is the age of Al Ek?", "What is the age of Di Moss?"]
    assert (done.result.status, done.result.answer) == ("answered", "51")


async def test_the_challenge_finds_a_correction_that_no_search_met():
    script = Script(goal("What is the mayor of Orla?"), goal("What is the birthplace of {G1}?"))
    library = Library(
        STALE,
        Page("Bo Lind", "The birthplace of Bo Lind is Kalmar."),
        Page("News", "The mayor of Orla is Ann Ek.", "2024", found_by="Orla mayor Bo Lind"),
        Page("Ann Ek", "The birthplace of Ann Ek is Visby."),
    )
    result = (await research(script, library)).result
    assert (result.answer, len(result.revisions)) == ("Visby", 1)


@pytest.mark.parametrize(
    ("text", "reads"),
    [
        ("Ann Lind's birthplace.", 1),
        ("Bo Ek's birthplace.", 1),
        ("Ann Ek sings.", 1),
        ("Ek's birthplace is in doubt.", 2),
    ],
)
async def test_a_challenge_pays_only_for_a_page_on_its_subject_and_attribute(text, reads):
    script = Script(goal("What is the birthplace of Ann Ek?"))
    own = Page("Ann Ek", "The birthplace of Ann Ek is Visby.")
    await research(script, Library(own, Page("News", text, found_by="Visby")))
    assert len(script.prompts("extract")) == reads


async def test_a_fact_with_two_independent_sources_is_not_challenged():
    second = Page(
        "Gazette", "Voters had their say in May. The mayor of Orla is Bo Lind.", found_by=""
    )
    library = Library(STALE, second)
    result = (await research(Script(), library, "What is the mayor of Orla?")).result
    [claim] = result.claims
    assert (claim.independent_sources, claim.challenged, len(claim.evidence)) == (2, False, 2)
    assert len(library.queries) == 1


@pytest.mark.parametrize(("mode", "standing"), [("selective", "active"), ("subtree", "withdrawn")])
async def test_only_subtree_mode_withdraws_a_later_step_that_did_not_use_the_fact(mode, standing):
    queries = iter(["Tarn", "Bo Lind", "News"])

    def deeper(prompt):
        query = next(queries, None)
        return {"goals": [options(exploit=query and move(query, branch=1))]}

    script = Script(goal("What is the motto of Orla?"), decide=deeper)
    library = Library(
        STALE,
        RIVER,
        Page("Bo Lind", "The birthplace of Bo Lind is Kalmar."),
        Page("News", "The mayor of Orla is Ann Ek.", "2024"),
    )
    facts = (await research(script, library, repair=mode)).run.facts.values()
    assert {fact.value: fact.status for fact in facts} == {
        "Bo Lind": "replaced",
        "88 km": standing,
        "Kalmar": "withdrawn",  # Its query held the wrong name, though no premise was declared.
        "Ann Ek": "active",
    }


async def test_a_superseded_value_does_not_return_with_a_copy_of_its_source():
    script = Script(goal("What is the mayor of Orla?"), goal("What is the birthplace of {G1}?"))
    library = Library(
        STALE,
        Page("News", "The mayor of Orla is Ann Ek.", "2024", found_by="mayor of Orla"),
        Page("Mirror", STALE.text, "2025", found_by="birthplace"),
        Page("Ann Ek", "The birthplace of Ann Ek is Visby."),
    )
    result = (await research(script, library)).result
    assert (result.answer, len(result.revisions), result.disputes) == ("Visby", 1, [])


async def test_goals_planned_on_a_wrong_fact_are_withdrawn_and_the_old_plan_returns():
    replans = iter([[goal("What is the school of {G1}?")]])
    script = Script(
        goal("What is the mayor of Orla?"),
        goal("What is the birthplace of {G1}?"),
        replan=lambda prompt: {"goals": next(replans, []), "relies_on": []},
    )
    library = Library(
        STALE,
        Page("News", "The mayor of Orla is Ann Ek.", "2024", found_by="school of Bo Lind"),
        Page("Ann Ek", "The birthplace of Ann Ek is Visby."),
    )
    done = await research(script, library)
    assert (done.run.goals["G2"].status, done.run.goals["G3"].status) == ("resolved", "withdrawn")
    assert done.result.answer == "Visby"


async def test_a_list_that_loses_other_members_in_a_repair_is_not_closed_by_the_correction():
    def read(prompt):
        reply = extract(prompt, done=len(library.queries) > 1)
        return reply | {
            "conflicts": [["F1", "N1"]] * ("is Auk" in prompt and "only tests" in prompt)
        }

    steps = iter(["second", "second"])
    script = Script(
        goal("What is the ferry of Orla?", "list", queries=["first"]),
        extract=read,
        decide=lambda _: {
            "goals": [options(exploit=(q := next(steps, None)) and move(q, branch=1))]
        },
    )
    library = Library(
        Page("first", "The ferry of Orla is Tern.", "2016"),
        Page("second", "The ferry of Orla is Skua.", "2020"),
        Page("News", "The ferry of Orla is Auk.", "2024", found_by="ferry Tern"),
    )
    first = await research(script, library, repair="subtree")
    assert [answer.value for answer in first.run.goals["G1"].answers] == ["Auk", "Skua"]
