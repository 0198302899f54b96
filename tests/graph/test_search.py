"""Searching as a tree, through the compiled graph."""

import re

from tests.scripted import (
    Library,
    Page,
    Script,
    extraction,
    fact,
    goal,
    move,
    options,
    research,
    sentences,
)

MAYOR = Page("Orla", "The mayor of Orla is Ann Ek.")
BIRTH = Page("Ann Ek", "The birthplace of Ann Ek is Visby.")
TWO_HOPS = goal("What is the mayor of Orla?"), goal("What is the birthplace of {G1}?")


async def test_a_clean_two_hop_question_takes_five_calls_and_cites_both_hops():
    script = Script(*TWO_HOPS)
    result = (await research(script, Library(MAYOR, BIRTH))).result
    assert (result.status, result.answer, result.stop_reason) == ("answered", "Visby", "resolved")
    assert [item.quote for item in result.evidence] == [MAYOR.text, BIRTH.text]
    assert all(claim.verified and claim.challenged for claim in result.claims)
    assert [name for name, _ in script.calls] == ["plan", "extract", "extract", "write", "verify"]
    assert (result.usage.model_calls, result.usage.searches) == (5, 4)


async def test_a_dead_end_is_pruned_and_its_cue_steers_the_next_decision():
    cue = "That Orla is a ship; search the town register."

    def steer(prompt):
        if cue in prompt:
            return {"goals": [options(explore=move("town register", path=None))]}
        prune = {"value": 2, "uncertainty": 1, "risk": 0, "branch": 1, "cue": cue}
        deeper = move("ship captain", branch=1, rating=(3, 2, 3))
        return {"goals": [options(exploit=deeper, prune=prune)]}

    library = Library(
        Page("Orla (ship)", "The length of the ship Orla is 80 m.", found_by="harbour"),
        Page("Register", MAYOR.text, found_by="town register"),
    )
    script = Script(goal("What is the mayor of Orla?", queries=["Orla harbour"]), decide=steer)
    done = await research(script, library)
    operations = [decision["operation"] for decision in done.logged("decision")]
    assert operations[:3] == ["explore", "prune", "explore"]
    assert library.queries[:2] == ["Orla harbour", "town register"]
    assert done.result.answer == "Ann Ek"
    dead_end = done.run.goals["G1"].tree["N1"]
    assert (dead_end.status, dead_end.failure) == ("pruned", cue)
    assert done.run.facts["F1"].status == "active"


def check_candidates(prompt):
    facts, checks = [], []
    for line, text in sentences(prompt):
        attribute, name, value = re.match(r"The (.+?) of (.+?) is (.+)\.", text).groups()
        facts.append(fact(line, name, attribute, value))
        constraint = ["trade", "home"].index(attribute) + 1
        holds = value in ("glassblowing", "Visby")
        backing = {"facts": [f"N{len(facts)}"]}
        checks.append({"candidate": name, "constraint": constraint, "holds": holds, **backing})
    return extraction(facts, checks=checks)


WHO = goal(
    "Who is the glassblower from Visby?",
    "identification",
    queries=["glassblowers"],
    constraints=["is a glassblower", "lives in Visby"],
)
GUILD = Page(
    "Glassblowers", "The trade of Bo Lind is glassblowing. The trade of Cy Holm is glassblowing."
)
BO = Page("Bo Lind", "The home of Bo Lind is Kalmar.")


async def test_a_hypothesis_fails_one_constraint_and_its_sibling_wins():
    library = Library(GUILD, BO, Page("Cy Holm", "The home of Cy Holm is Visby."))
    script = Script(WHO, extract=check_candidates)
    done = await research(script, library)
    assert (done.result.status, done.result.answer) == ("answered", "Cy Holm")
    branches = {n.intent.text: n for n in done.run.goals["G1"].tree.values() if not n.parent}
    assert branches["Bo Lind"].status == "pruned"
    assert branches["Cy Holm"].status == "live"
    last = script.prompts("decide")[-1]
    assert "Bo Lind fails the constraint: lives in Visby" in last
    assert "Candidate Bo Lind: 1 supported; 2 refuted;" in last


async def test_the_best_unrefuted_candidate_is_a_partial_answer_when_the_budget_ends():
    done = await research(Script(WHO, extract=check_candidates), Library(GUILD, BO), max_rounds=2)
    result = done.result
    assert (result.status, result.answer, result.stop_reason) == (
        "partial",
        "Cy Holm",
        "max_rounds",
    )
    assert [gap.goal for gap in result.unresolved] == ["not confirmed for Cy Holm: lives in Visby"]


async def test_ids_do_not_depend_on_which_branch_finishes_first():
    async def evidence(slow):
        script = Script(
            goal("What is the mayor of Orla?"), goal("What is the birthplace of Ann Ek?")
        )
        done = await research(
            script, Library(MAYOR, BIRTH), delay=lambda prompt: 0.05 * (f"From {slow}" in prompt)
        )
        assert done.run.rounds == 1
        return {item.id: item.quote for item in done.result.evidence}

    assert (
        await evidence("Orla") == await evidence("Ann Ek") == {"E1": MAYOR.text, "E2": BIRTH.text}
    )


async def test_one_call_decides_for_the_whole_frontier():
    script = Script(
        goal("What is the mayor of Orla?", queries=["nothing", "Orla"]),
        goal("What is the birthplace of Ann Ek?", queries=["nothing", "Ann Ek"]),
    )
    done = await research(script, Library(MAYOR, BIRTH))
    [prompt] = script.prompts("decide")
    assert "## Goal 1" in prompt and "## Goal 2" in prompt
    assert done.result.answer == "Visby"


async def test_code_computes_a_derived_answer_from_the_operands_that_the_model_chose():
    def operand(number, label):
        return {"number": number, "label": label, "read_as": None}

    script = Script(
        goal("What is the founding of Orla?"),
        goal("What is the founding of Visby?"),
        goal("Which is older, Orla or Visby?", "derived", ["G1", "G2"]),
        derive={"operation": "least", "operands": [operand(1, "Orla"), operand(2, "Visby")]},
    )
    library = Library(
        Page("Orla", "The founding of Orla is 3 May 1290."),
        Page("Visby", "The founding of Visby is April 9, 1290."),
    )
    result = (await research(script, library)).result
    assert (result.status, result.answer) == ("answered", "Visby")
    assert result.claims[-1].derivation == "least (Orla: 3 May 1290; Visby: April 9, 1290) = Visby"
    assert result.claims[-1].evidence == ["E1", "E2"]


async def test_an_unanswerable_goal_is_replanned():
    script = Script(
        goal("What is the mayor of Orla?"),
        goal("What is the cradle of {G1}?", queries=["cradle"]),
        replan={"goals": [goal("What is the birthplace of {G1}?")], "relies_on": []},
    )
    done = await research(script, Library(MAYOR, BIRTH))
    assert (done.result.status, done.result.answer) == ("answered", "Visby")
    assert done.run.goals["G2"].status == "shelved"
    assert done.run.goals["G3"].premises == ["F1"]
    assert 'tried search "cradle"' in script.prompts("replan")[0]


async def test_revisions_of_the_plan_are_bounded():
    script = Script(goal("What is lost?"), replan={"goals": [goal("Where?")], "relies_on": []})
    done = await research(script, Library())
    assert len(script.prompts("replan")) == done.run.budget.replans
    assert done.result.status == "not_found"


async def test_a_stalled_plan_wakes_the_question_as_asked():
    script = Script(goal("What is the colour of nothing?"))
    done = await research(script, Library(MAYOR), "What is the mayor of Orla?")
    assert done.run.goals["G0"].status == "resolved"
    assert "Ann Ek" in [claim.text[-7:-1] for claim in done.result.claims]


async def test_a_cyclic_plan_is_sent_back_once_and_then_the_question_is_searched_as_asked():
    script = Script(goal("What is {G2}?"), goal("What is {G1}?"))
    done = await research(script, Library(MAYOR), "What is the mayor of Orla?")
    assert len(script.prompts("plan")) == 2
    assert done.result.answer == "Ann Ek"
    assert "plan" in done.result.warnings[0]


async def test_a_model_that_proposes_the_same_query_forever_is_stopped_early():
    again = {"goals": [options(explore=move("mayor Orla of the is what", path=None))]}
    library = Library()
    done = await research(Script(decide=again), library, "What is the mayor of Orla?")
    assert library.queries == ["What is the mayor of Orla?"]
    assert done.result.status == "not_found"
    assert done.run.rounds == done.run.budget.patience


async def test_an_unusable_decision_falls_back_on_the_trees_cues():
    script = Script(goal("What is the mayor of Orla?", queries=["nothing", "Orla"]), decide="Hm.")
    result = (await research(script, Library(MAYOR))).result
    assert result.answer == "Ann Ek"
    assert "decide" in result.warnings[0]
