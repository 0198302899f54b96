import json
import random

import pytest

from treeseeker.tools.collection import QueryError, ScanRequest
from treeseeker.tools.collection.scan import lines, patterns

CASES = 120
PROPOSALS = {
    "p-10.txt": "Title: Ten\nAuthor: Ann Lee\nStatus: Rejected\n\nAnn Lee wrote it.",
    "p-9.txt": "Title: Nine\nAuthor: Bo Ek, Ann\n    Lee\nStatus: Final\n\nIt was not rejected.",
    "p-11.txt": "Title: Eleven\nAuthor: Bo Ek\nStatus: Rejected\nSuperseded: yes",
}


def matched(result):
    return [hit.passage.text[hit.start : hit.end] for hit in result.hits]


def names(result):
    return [document.uri.rpartition("/")[2] for document in result.documents]


def test_every_matching_line_is_counted_and_paged_in_natural_order(collection):
    index = collection(PROPOSALS)
    result = index.scan(ScanRequest("rejected", offset=1, limit=1))
    assert (result.scanned, result.matches, result.left) == (3, 3, 1)
    assert names(result) == ["p-9.txt", "p-10.txt", "p-11.txt"]
    assert matched(result) == ["Rejected"]
    assert index.scan(ScanRequest("rejected", offset=7)).left == 0


def test_conditions_combine_on_a_document_and_show_a_line_each(collection):
    request = ScanRequest(
        "^Status: Rejected$",
        having=["^Author:.*"],
        without=["^Superseded"],
        show=["^Title.*", "zz"],
    )
    result = collection(PROPOSALS).scan(request)
    assert (names(result), result.matches) == (["p-10.txt"], 1)
    assert matched(result) == ["Status: Rejected", "Author: Ann Lee", "Title: Ten"]


def test_with_conditions_a_page_is_of_documents(collection):
    result = collection(PROPOSALS).scan(
        ScanRequest("^Status", show=["^Title.*"], offset=1, limit=1)
    )
    assert (matched(result), result.left) == (["Status", "Title: Ten"], 1)


def test_a_space_matches_a_wrapped_line_but_not_a_new_paragraph(collection):
    index = collection(PROPOSALS)
    assert matched(index.scan(ScanRequest("ann lee"))) == ["Ann\n    Lee", "Ann Lee", "Ann Lee"]
    assert index.scan(ScanRequest("Rejected Ann")).matches == 0


def test_no_match_runs_from_one_document_into_the_next(collection):
    index = collection({"a.txt": "alpha", "b.txt": "beta"})
    for pattern in [r"alpha[^x]*beta", r"(?s)alpha.*beta", r"alpha\W+beta", r"alpha[\s\S]*beta"]:
        assert index.scan(ScanRequest(pattern)).matches == 0
    assert index.scan(ScanRequest("x*")).matches == 2


@pytest.mark.parametrize(
    ("pattern", "count"),
    [
        (r"\büber\b", 1),
        (r"\bber\b", 0),
        (r"\bМОСКВА\b", 1),
        (r"M\w+ller\b", 1),
        (r"\bMüller\b, Hans", 1),
        (r"\bGPU\b", 1),
        (r"\u00dcber", 2),
        ("it's", 1),
        ("5 kg", 1),
    ],
)
def test_words_and_case_are_those_of_any_script(collection, pattern, count):
    text = "Über alles\nÜberall\nМосква\nМоскватур\nMüller, Hans\n新的GPU芯片\nit’s 5\xa0kg"
    assert collection({"a.txt": text}).scan(ScanRequest(pattern)).matches == count


def test_names_uris_and_admits_narrow_what_is_counted(collection, docs):
    index = collection(PROPOSALS | {"p-12.pdf": b"%PDF-1.4 broken"})
    assert index.scan(ScanRequest("Status")).unreadable == [(docs / "p-12.pdf").as_uri()]
    for narrowing in [
        {"names": r"^p-9\.txt$"},
        {"uris": [(docs / "p-9.txt").as_uri()]},
        {"admits": lambda document: "p-9" in document.uri.rpartition("/")[2]},
    ]:
        result = index.scan(ScanRequest("Status", **narrowing))
        assert (result.scanned, names(result), result.unreadable) == (1, ["p-9.txt"], [])


def test_a_position_is_the_place_in_the_opened_document(collection):
    text = "\n\n".join(f"Ünit {n}. " + "word " * 80 for n in range(5))
    records = [{"url": "https://a.example/x", "text": part} for part in (text, f"{text} needle")]
    index = collection({"records.jsonl": "\n".join(map(json.dumps, records))})
    result = index.scan(ScanRequest("needle"))
    opened = index.open("https://a.example/x").passages
    assert (result.scanned, matched(result), result.hits[0].position) == (2, ["needle"], 9)
    assert [passage.position for passage in opened] == list(range(10))
    assert index.search("needle", 1)[0].passages == [opened[9]] == [result.hits[0].passage]


def test_a_document_larger_than_a_window_loses_no_match(collection, monkeypatch):
    monkeypatch.setattr(lines, "_MAX_WINDOW_BYTES", 50)
    index = collection({"a.txt": "one two\nthree four\n" * 40, "b.txt": "two three"})
    assert index.scan(ScanRequest("two three")).matches == 41
    assert len(index.scan(ScanRequest("two", having=["three"])).documents) == 2


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ("(open", "not valid"),
        ("a(?!b)", "use having or without"),
        (r"(a)\1", "refers back"),
        (r"\Aa", r"use \^"),
        ("", "empty"),
        ("a" * 5_000, "4,000 characters"),
        ("(.{999}){999}", "too large|not valid"),
    ],
    ids=lambda value: value[:12],
)
def test_a_pattern_that_cannot_run_is_refused_with_the_reason(collection, pattern, reason):
    with pytest.raises(QueryError, match=reason):
        collection(PROPOSALS).scan(ScanRequest(pattern))


def test_a_pattern_that_would_backtrack_for_ever_just_finds_nothing(collection):
    assert collection({"a.txt": "a" * 800}).scan(ScanRequest("(a+)+b")).matches == 0


def test_a_scan_past_its_time_is_refused(collection, monkeypatch):
    monkeypatch.setattr(lines, "MAX_SCAN_SECONDS", -1)
    with pytest.raises(QueryError, match="ran past the limit"):
        collection(PROPOSALS).scan(ScanRequest("Status"))


def test_looking_for_literals_first_changes_no_result(collection, monkeypatch):
    chance = random.Random(0)
    words = ["otter", "Holt", "WEIR", "Über", "straße", "ΟΔΟΣ", "ſo", "水獭", "a.b", "12"]
    gaps = [" ", " ", " ", "\n", "\n  ", "\n\n", ""]

    def text():
        return "".join(chance.choice(words) + chance.choice(gaps) for _ in range(120))

    def pattern(depth=0):
        plain = ["otter", "holt", "weir", "üBER", "STRAẞE", "οδος", "so", "水獭", r"a\.b"]
        others = [
            " ",
            " ",
            "|",
            ".*",
            r"\s+",
            r"\b",
            "^",
            "$",
            "[^x]",
            r"\d",
            r"\x6f",
            r"\pL",
            r"\b",
        ]
        parts = []
        for _ in range(chance.randint(1, 4)):
            group = [f"({pattern(depth + 1)})"] * 3 if depth < 2 else []
            repeat = chance.choice(["", "", "", "", "?", "+", "*", "{2}", "{0,1}", "+?"])
            parts += [chance.choice(plain + group) + repeat, chance.choice(others + [""] * 9)]
        return "".join(parts)

    index = collection({f"{n}.txt": text() for n in range(4)})
    monkeypatch.setattr(lines, "_WINDOW_BYTES", 1000)
    monkeypatch.setattr(lines, "_BYTES_WORTH_SKIPPING", 0)
    requests = [ScanRequest(pattern(), show=["."] * (n % 2), limit=6) for n in range(CASES)]
    fast = [index.scan(request) for request in requests]
    monkeypatch.setattr(patterns, "literals_in", lambda tokens: None)
    assert [
        r.pattern for r, found in zip(requests, fast, strict=True) if index.scan(r) != found
    ] == []
    assert sum(0 < result.matches < 50 for result in fast) > CASES / 5
