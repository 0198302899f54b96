"""What must hold of every run, whatever the model replies."""

import asyncio
import random
import re
from collections import Counter
from itertools import chain

from hypothesis import given, settings
from hypothesis import strategies as st

from tests import scripted
from tests.scripted import Library, Page, Script, answer, goal, move, options, search
from treeseeker.api import resources_from
from treeseeker.graph.wiring import wire
from treeseeker.report.result import Result
from treeseeker.state.repair import repair
from treeseeker.state.run import Run

NAMES = ["Orla", "Tarn", "Visby", "Roma", "Lund"]
ATTRIBUTES = ["twin", "rival"]
PROMPT_BOUND = 16_000
GARBAGE = ["{}", "No.", '{"goals": 3}', '{"conflicts": [99]}']


def random_library(dice):
    def sentence(entity):
        return f"The {dice.choice(ATTRIBUTES)} of {entity} is {dice.choice(NAMES)}."

    return Library(
        *(
            Page(
                f"{name} {number}",
                f"{sentence(name)} {sentence(dice.choice(NAMES))}",
                dice.choice([None, "2016", "2020", "2024"]),
                found_by=dice.choice([name, name, f"{name} {number}", dice.choice(ATTRIBUTES)]),
            )
            for name in NAMES
            for number in range(dice.randint(1, 3))
        )
    )


def random_script(dice):
    def some(count):
        return dice.sample(range(1, count + 1), dice.randint(0, min(count, 2)))

    def goals(first):
        found = []
        for number in range(first, first + dice.randint(1, 4)):
            earlier = [f"{{G{other}}}" for other in range(first, number)]
            subject = dice.choice(earlier * 3 + NAMES[:2])
            kind = dice.choice(["value"] * 4 + ["list", "yes_no", "identification", "derived"])
            kind = "value" if kind == "derived" and "{" not in subject else kind
            question = f"What is the {dice.choice(ATTRIBUTES)} of {subject}?"
            found.append(goal(question, kind, [], [subject, question], ["is old", "is small"]))
        return found

    def decide(prompt):
        found = []
        for number, tree in enumerate(prompt.split("## Goal ")[1:], start=1):
            branches, facts = tree.count("\nBranch "), tree.count("\nFact ")

            def step(facts=facts, **target):
                query = f"{dice.choice(NAMES)} {dice.randint(0, 2)}"
                rating = [dice.randint(0, 3) for _ in "VUR"]
                return move(query, relies_on=some(facts), rating=rating, **target)

            path = 1 if "Untried path" in tree and dice.random() < 0.5 else None
            branch = branches and dice.randint(1, branches)
            prune = {"value": 1, "uncertainty": 1, "risk": 0, "branch": branch, "cue": "No good."}
            exploit = step(branch=branch) if branch else None
            found.append(options(number, exploit, step(path=path), prune if branch else None))
        return {"goals": found}

    def extract(prompt):
        facts = scripted.extract(prompt)["facts"]
        facts = dice.sample(facts, dice.randint(0, len(facts)))
        for fact in facts:
            if dice.random() < 0.1:
                fact.update(dice.choice([{"value": "Atlantis"}, {"lines": "1-2"}]))
        known = re.findall(r"^(F\d+) ", prompt, re.MULTILINE)
        every = known + [fact["id"] for fact in facts]

        def pick(items):
            return [items[n - 1] for n in some(len(items))]

        def check(value, ids):
            cell = {"constraint": dice.randint(1, 2), "holds": dice.random() < 0.7}
            return {"candidate": value, "facts": ids, **cell}

        def progress(number):
            backed = [(fact["value"], [fact["id"], *pick(known)]) for fact in pick(facts)]
            return {
                "goal": number + 1,
                "answers": [
                    answer(dice.choice([v, v, v, "yes", "none"]), *ids) for v, ids in backed
                ],
                "checks": [check(*pair) for pair in backed if "Constraint 2" in prompt],
                "done": dice.random() < 0.6,
                "next": [search(" ".join(pick(NAMES))) for _ in some(2)],
                "relies_on": pick(every),
            }

        goals = [progress(number) for number in range(prompt.count("\nGoal "))]
        flagged = [dice.sample(every, 2)] if len(every) > 1 and dice.random() < 0.3 else []
        return {"facts": facts, "conflicts": flagged, "goals": goals}

    def confirm(prompt):
        verdicts = ["A", "B", "B", "dispute", "no_conflict"]
        return {
            "rulings": [
                {"conflict": n + 1, "reason": "By chance.", "verdict": dice.choice(verdicts)}
                for n in range(prompt.count("\nConflict "))
            ]
        }

    replies = {
        "plan": lambda prompt: {"goals": goals(1)},
        "replan": lambda prompt: {
            "goals": goals(int(re.search(r"first new goal is G(\d+)", prompt)[1])),
            "relies_on": [],
        },
        "decide": decide,
        "extract": extract,
        "confirm": confirm,
        "derive": lambda prompt: {
            "operation": "count",
            "operands": [{"number": 1, "label": "", "read_as": None}],
        },
    }

    def unreliable(reply):
        return lambda prompt: dice.choice(GARBAGE) if dice.random() < 0.08 else reply(prompt)

    return Script(**{name: unreliable(reply) for name, reply in replies.items()})


def tainted_goals(run, wrong):
    """Goals that hold or rest on anything downstream of the wrong facts, found the blunt way."""
    facts, goals = set(wrong), set()
    while True:
        before = len(facts), len(goals)
        for target in run.goals.values():
            nodes = target.tree.values()
            held = {run.evidence[id].fact for node in nodes for id in node.evidence}
            used = {*target.grounds, *target.premises, *target.shelved_on, *held}
            used |= {
                id
                for node in nodes
                for id in [*node.premises, node.pruned_on, *chain(*node.rests_on.values())]
            }
            used |= {id for found in target.answers + target.proposals for id in found.facts}
            used |= {check.fact for check in target.checks}
            if used & facts:
                goals.add(target.id)
                facts |= held
        if (len(facts), len(goals)) == before:
            return goals


def checked_repair(seen):
    def checked(run, corrections):
        before = run.model_dump_json()
        after = repair(run, corrections)
        assert run.model_dump_json() == before
        for revision in after.revisions[len(run.revisions) :]:
            assert after.facts[revision.old].status == "replaced"
            assert after.facts[revision.new].status == "active"
            seen.update(repairs=1, withdrawals=len(revision.withdrawn_nodes))
        assert not any(after.stands([correction.old]) for correction in corrections)
        for id in run.goals.keys() - tainted_goals(run, [c.old for c in corrections]):
            assert after.goals[id].model_dump_json() == run.goals[id].model_dump_json()
            seen.update(independent=bool(run.goals[id].tree))
        return after

    return checked


def assert_consistent(run, library):
    texts = {page.uri: page.text for page in library.pages}
    for evidence in run.evidence.values():
        assert evidence.quote.text in texts[evidence.quote.source.uri]
    for _, node in run.nodes():
        assert run.stands(node.premises)
        assert all(map(run.stands, node.rests_on.values()))
    held = {fact.id for fact in run.held_by(node for _, node in run.nodes())}
    assert held == {fact.id for fact in run.active_facts()}
    for target in run.goals.values():
        if target.status != "withdrawn":
            assert run.stands(target.grounds + target.premises)
            assert all(run.stands(answer.facts) for answer in target.answers)


async def run_at_random(seed, mode, max_rounds, max_tokens, seen):
    dice = random.Random(seed)
    library, script = random_library(dice), random_script(dice)
    limits = {"max_rounds": max_rounds, "max_tokens": max_tokens}
    resources = resources_from(script.model(), library, repair=mode, **limits)
    resources.overrides = {repair: checked_repair(seen)}
    async for update in wire(resources).astream({"question": "Which town?"}, stream_mode="updates"):
        [state] = update.values()
        if "run" in state:
            assert_consistent(run := Run.model_validate(state["run"]), library)

    result = Result.model_validate(state["result"])
    assert run.rounds <= max_rounds and run.challenges <= run.budget.challenges
    assert result.usage.tokens <= max_tokens
    assert all(len(prompt) < PROMPT_BOUND for _, prompt in script.calls)
    standing = {item.id: item.status for item in result.evidence}
    assert all(standing[id] == "active" for claim in result.claims for id in claim.evidence)
    assert result.answer is None or any(claim.verified for claim in result.claims)
    seen.update([result.status, result.stop_reason])


def test_the_invariants_hold_with_a_model_that_replies_at_random():
    seen = Counter()

    @settings(max_examples=40)
    @given(
        seed=st.integers(0, 10**6),
        mode=st.sampled_from(["selective", "subtree"]),
        max_rounds=st.integers(2, 10),
        max_tokens=st.sampled_from([300_000, 300_000, 20_000, 6_000]),
    )
    def check(seed, mode, max_rounds, max_tokens):
        asyncio.run(run_at_random(seed, mode, max_rounds, max_tokens, seen))

    check()
    # The runs did reach the states that the invariants are about.
    assert all(seen[kind] for kind in ("repairs", "withdrawals", "independent", "max_tokens")), seen
