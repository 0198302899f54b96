"""Each ablation beside the whole method, on a case where the missing part matters."""

from tests.evaluation.sittings import attempt
from tests.scripted import Library, Page, Script, goal, move, options, search

STALE = Page("Orla", "The mayor of Orla is Bo Lind.", "2016")
MAYOR = goal("What is the mayor of Orla?")


def two_hops(correction_found_by):
    return Script(MAYOR, goal("What is the birthplace of {G1}?")).model(), Library(
        STALE,
        Page("Bo Lind", "The birthplace of Bo Lind is Kalmar."),
        Page("News", "The mayor of Orla is Ann Ek.", "2024", found_by=correction_found_by),
        Page("Ann Ek", "The birthplace of Ann Ek is Visby."),
    )


async def test_a_flat_update_takes_the_correction_but_keeps_what_was_built_on_the_error():
    whole = await attempt("treeseeker", *two_hops("birthplace of Bo Lind"))
    flat = await attempt("flat-update", *two_hops("birthplace of Bo Lind"))
    assert (whole.answer, whole.repairs) == ("Visby", 1)
    assert (flat.answer, flat.repairs) == ("Kalmar", 1)
    assert {source.title for source in whole.cited} == {"News", "Ann Ek"}
    assert {source.title for source in flat.cited} == {"News", "Bo Lind"}


async def test_without_the_challenge_a_correction_that_no_search_meets_is_missed():
    whole = await attempt("treeseeker", *two_hops("Orla mayor Bo Lind"))
    ablated = await attempt("no-challenge", *two_hops("Orla mayor Bo Lind"))
    assert (whole.answer, ablated.answer, ablated.usage.searches) == ("Visby", "Kalmar", 2)


async def second_query(method, **offered):
    script = Script(MAYOR, decide={"goals": [options(**offered)]})
    return (await attempt(method, script.model(), Library(), max_rounds=2)).queries[1:]


async def test_without_ucb_the_model_picks_a_move_and_rates_none():
    offered = {
        "exploit": move("deeper", branch=1, rating=(1, 0, 2)),
        "explore": move("wider", path=None),
    }
    assert await second_query("treeseeker", **offered) == ["wider"]

    picked = {"goal": 1, "operation": "exploit", "branch": 1, "actions": [search("deeper")]}
    script = Script(MAYOR, pick={"goals": [picked]})
    ablated = await attempt("no-ucb", script.model(), Library(), max_rounds=2)
    assert (ablated.queries[1:], script.prompts("decide")) == (["deeper"], [])


async def test_without_explore_and_prune_a_branch_is_never_left():
    explore, exploit = move("wider", path=None), move("deeper", branch=1, rating=(0, 0, 2))
    prune = {"value": 2, "uncertainty": 2, "risk": 0, "branch": 1, "cue": "A dead end."}
    offered = {"exploit": exploit, "explore": explore, "prune": prune}
    assert await second_query("no-explore-prune", **offered) == ["deeper"]
    assert await second_query("no-explore-prune", explore=explore) == []


async def test_without_the_leaf_trace_no_later_prompt_has_the_raw_observation():
    async def reminded(method):
        script = Script(MAYOR, decide={"goals": [options(exploit=move("Tarn", branch=1))]})
        library = Library(Page("Orla", "Gulls nest here."), Page("Tarn", "It is a river."))
        await attempt(method, script.model(), library, max_rounds=2)
        return ["Gulls" in script.prompts(name)[-1] for name in ("decide", "extract")]

    assert await reminded("treeseeker") == [True, True]
    assert await reminded("no-leaf-trace") == [False, False]


async def test_subtree_repair_also_withdraws_a_later_step_that_did_not_use_the_fact():
    async def withdrawn(method):
        queries = iter(["Tarn", "News"])
        script = Script(
            goal("What is the motto of Orla?"),
            decide=lambda _: {"goals": [options(exploit=move(next(queries), branch=1))]},
        )
        library = Library(
            STALE,
            Page("Tarn", "The length of Tarn is 88 km."),
            Page("News", "The mayor of Orla is Ann Ek.", "2024"),
        )
        done = await attempt(method, script.model(), library, max_rounds=3)
        return [event.data["withdrawn"] for event in done.events if event.type == "repair"]

    assert await withdrawn("treeseeker") == [[]]
    assert await withdrawn("subtree-repair") == [["The length of Tarn is 88 km."]]
