"""Runs and results to show: one from the real graph, and others built by hand."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from tests.scripted import Library, Page, Script, goal, move, options, research
from treeseeker.report import schema as public
from treeseeker.report.result import Result
from treeseeker.runs.record import Record
from treeseeker.state.facts import Correction, Source
from treeseeker.state.repair import repair
from treeseeker.state.run import Event
from treeseeker.state.usage import Usage

QUESTION = "Where was the mayor of Orla born?"
HOSTILE = (
    "<script>alert(1)</script> \"'><img src=x onerror=alert(2)> \x1b[2J\x1b]0;title\x07\x9b31m "
    "[blink]loud[/blink] [/nothing] ![pixel](http://example.org/p.png) [go](javascript:alert(3))"
)
HOSTILE_AS_TEXT = HOSTILE.translate(dict.fromkeys([0x07, 0x1B, 0x9B], "\ufffd"))
BUDGET = {"max_rounds": 20, "max_tokens": 300_000, "max_seconds": 900.0, "max_cost": None}


def script():
    def decide(prompt):
        deeper = move("Orla town hall", branch=1, rating=(3, 2, 1))
        return {"goals": [options(exploit=deeper)]}

    return Script(
        goal("What is the mayor of Orla?", queries=["who governs"]),
        goal("What is the birthplace of {G1}?"),
        decide=decide,
    )


def library():
    def page(title, text, published=None, **more):
        url = f"https://example.org/{title.replace(' ', '-')}"
        return Page(title, text, published, url=url, **more)

    return Library(
        page("Orla", "Orla lies on the coast. The mayor of Orla is Bo Lind. Boats call.", "2016"),
        page("Bo Lind", "The birthplace of Bo Lind is Kalmar."),
        page("News", "Votes are in. The mayor of Orla is Ann Ek.", "2024", found_by="of Bo Lind"),
        page("Ann Ek", "She sails. The birthplace of Ann Ek is Visby. She left it at ten."),
    )


@cache
def _repaired():
    with ThreadPoolExecutor() as apart:  # Playwright keeps a loop running in the main thread.
        done = apart.submit(asyncio.run, research(script(), library(), QUESTION)).result()
    return Record(settings={}, run=done.run, events=done.events, result=done.result)


def repaired():
    """A run that builds on an old mayor, finds the new one, and backtracks."""
    return _repaired().model_copy(deep=True)


def events(*pairs):
    return [
        Event(run_id="abc123", seq=seq, type=type, data=data)
        for seq, (type, data) in enumerate(pairs, start=1)
    ]


def start(question=QUESTION):
    about = {"model": "tiny", "profile": "full", "search": "a library", "budget": BUDGET}
    return "start", {"question": question, **about}


def child_round(number, first, *goals):
    usage = Usage().model_dump()
    return "round", {"number": number, "first": first, "goals": list(goals), "usage": usage}


def corrected():
    """The repaired run as the parent of one in which the user withdraws the birthplace."""
    record = repaired()
    [wrong] = [fact for fact in record.run.active_facts() if fact.value == "Visby"]
    record.run = repair(record.run, [Correction(old=wrong.id, new=None, reason="The user's word.")])
    record.events += events(start(), ("amendment", {"text": "Ann Ek was not born in Visby."}))
    record.events += record.run.unsent
    return record


def search(goal, text, node=None, operation="explore"):
    action = {"tool": "search", "text": text}
    data = {"operation": operation, "node": node, "action": action, "rating": None, "cue": ""}
    return "decision", {"goal": goal, **data}


def evidence(id, statement, status="active", **source):
    source = Source(**{"kind": "web", "uri": f"https://example.org/{id}", "title": "Port"} | source)
    return public.Evidence(
        id=id, statement=statement, quote=statement, status=status, source=source
    )


def result(**fields):
    usual = {
        "run_id": "abc123",
        "question": "How deep is the port of Orla?",
        "status": "answered",
        "answer": "9 m",
        "stop_reason": "resolved",
        "usage": Usage(model_calls=3),
        "claims": [claim("The port is nine metres deep.", "E1")],
        "evidence": [
            evidence("E1", "Orla is 9 m deep.", page=4),
            evidence("E2", "Orla is 7 m deep.", kind="file", uri="file:///a/old.pdf", page=2),
        ],
    }
    return Result(**usual | fields)


def claim(text, *ids):
    return public.Claim(
        text=text, evidence=ids, verified=True, independent_sources=1, challenged=False
    )


def verdict(sentence, name, *ids, claim=None, correction=None):
    return public.Verdict(
        sentence=sentence,
        claim=claim or sentence,
        verdict=name,
        evidence=ids,
        correction=correction,
    )


DRAFT = "# Orla\n\nOrla is a port. It is 5 m deep.\nIt has a ferry. What a sight!"
CHECK = {
    "question": DRAFT,
    "answer": "1 supported, 1 contradicted",
    "verdicts": [
        verdict("Orla is a port.", "supported", "E2"),
        verdict("It is 5 m deep.", "contradicted", "E1", claim="Orla: 5 m.", correction="9 metres"),
        verdict("It has a ferry.", "no_evidence"),
        verdict("What a sight!", "not_checkable"),
    ],
}
BRIEF = {
    "sections": [
        {
            "heading": "Overview",
            "statements": [
                {"text": "Orla is the deeper port.", "evidence": ["E1"]},
                {"text": "So it suits liners.", "evidence": []},
            ],
        },
        {
            "heading": "Side by side",
            "statements": [
                {"text": "9 m", "evidence": ["E1"], "row": "Orla", "column": "Depth"},
                {"text": "Cheap", "evidence": ["E2"], "row": "Tarn", "column": "Fees"},
            ],
        },
    ],
    "unresolved": [{"goal": "Ice in winter", "queries": ["Orla ice"], "unreadable": []}],
}
STEPS = {
    "sections": [
        {
            "heading": "",
            "statements": [
                {"text": "Docking takes care.", "evidence": ["E1"]},
                {"text": "The tide matters most.", "evidence": ["E2"]},
                {"text": "Sound the channel.", "evidence": ["E1"], "is_step": True},
                {"text": "Call the pilot.", "evidence": ["E2"], "is_step": True},
            ],
        }
    ]
}
FILES = {
    "files": [
        {"uri": "file:///a/same.pdf", "outcome": "agreeing", "value": "9 m"},
        {"uri": "file:///a/menu.pdf", "outcome": "silent"},
        {"uri": "file:///a/scan.pdf", "outcome": "unreadable", "note": "it is a scan"},
        {
            "uri": "file:///a/old.pdf",
            "outcome": "differing",
            "value": "seven metres",
            "evidence": ["E2"],
            "other_value": "nine metres",
            "other_evidence": ["E1"],
        },
    ]
}


def crew():
    """Sixty members, of which the fiftieth is unverified, and their count."""
    quotes = [evidence(f"E{n}", f"Aboard is sailor {n}.") for n in range(1, 61)]
    claims = [claim(f"Sailor {n} sails.", f"E{n}") for n in range(1, 61)]
    claims[49].verified = False
    count = claim("They are sixty.", *(item.id for item in quotes))
    count.derivation = "count = 60"
    return result(answer="60", claims=[count, *claims], evidence=quotes)


def hostile_result():
    """Every field that text from outside can reach."""
    bad, ids = HOSTILE, ["E1"]
    said = [
        {"text": bad, "evidence": ids},
        {"text": bad, "evidence": [], "row": bad, "column": bad},
    ]
    file = {"uri": bad, "outcome": "differing", "value": bad, "other_value": bad, "note": bad}
    return result(
        question=bad,
        answer=bad,
        claims=[claim(bad, "E1")],
        evidence=[evidence("E1", bad, title=bad, uri="javascript:alert(4)", published=bad)],
        revisions=[{"old": ids, "new": ids, "reason": bad, "withdrawn": ids}],
        disputes=[{"evidence": ids, "reason": bad}],
        unresolved=[{"goal": bad, "queries": [bad], "unreadable": [bad]}],
        assumptions=[bad],
        warnings=[bad],
        changes=[{"kind": "changed", "text": bad, "uri": bad, "evidence": ids}],
        data={bad: [bad, {bad: bad}]},
        verdicts=[verdict(bad, "contradicted", "E1", correction=bad)],
        sections=[{"heading": bad, "statements": said}],
        files=[file | {"evidence": ids}],
    )


def hostile_run():
    """The repaired run, with its names, titles and addresses turned hostile."""
    record = repaired()
    record.events += events(
        start("And Bo Lind?"),
        ("warning", {"text": "Lind"}),
        ("amendment", {"text": "Lind"}),
        ("change", {"kind": "changed", "text": "Lind", "uri": "https://example.org"}),
        ("change", {"kind": "removed", "text": "Lind", "uri": "Lind"}),
        ("goal_reused", {"goal": "G3", "question": "Lind", "answers": ["Lind"]}),
    )

    def spoiled(value):
        if isinstance(value, dict):
            return {key: spoiled(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [spoiled(inner) for inner in value]
        if not isinstance(value, str):
            return value
        if value.startswith("https://"):
            return "javascript:alert(4)"
        return HOSTILE + value if any(n in value for n in ("Orla", "Lind", "Ek")) else value

    return Record.model_validate(spoiled(record.model_dump()))
