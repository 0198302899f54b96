import pytest
from pytest import approx

from tests.evaluation.sittings import question
from treeseeker.evaluation.inference import bootstrap, compare, wilson
from treeseeker.evaluation.matching import exact_match, f1
from treeseeker.evaluation.outcomes import Attempt, Outcome, marked
from treeseeker.evaluation.runner import MethodOutcomes
from treeseeker.evaluation.scores import scores_of, summary
from treeseeker.evaluation.table import as_text
from treeseeker.state.facts import Source
from treeseeker.state.usage import Usage


@pytest.mark.parametrize(
    ("answer", "right", "is_exact", "overlap"),
    [
        ("The  Salt Orchard.", ["salt orchard"], True, 1),
        ("Ek", ["Bo Lind", "Ann Ek"], False, 2 / 3),
        ("Ann Ek", ["Bo Lind", "Ann Ek"], True, 1),
        ("１９１１", ["1911"], True, 1),
        ("北京市。", ["北京"], False, 0.8),
        ("yes, both are", ["yes"], False, 0),
        ("A", ["The"], False, 0),
        (None, ["Ann Ek"], False, 0),
    ],
)
def test_answers_are_matched_by_their_words(answer, right, is_exact, overlap):
    assert (exact_match(answer, right), f1(answer, right)) == (is_exact, approx(overlap))


def test_the_interval_of_a_share_is_wilsons():
    assert wilson(81, 263) == approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(0, 20) == (0, approx(0.1611, abs=1e-4))
    assert wilson(20, 20) == (approx(0.8389, abs=1e-4), 1)


def test_the_bootstrap_is_repeatable_and_near_the_normal_interval():
    halves = [0, 1] * 200
    assert bootstrap(halves) == bootstrap(halves) == approx((0.451, 0.549), abs=0.006)


def test_a_ratio_resamples_whole_questions():
    # A thousand citations, but of two questions: either may be drawn twice.
    assert bootstrap([500, 0], [500, 500]) == (0, 1)


def test_the_paired_test_counts_only_the_questions_on_which_methods_differ():
    first, second = [True] * 9 + [False], [False] * 9 + [True]
    alone, padded = compare(first, second), compare(first + [True] * 30, second + [True] * 30)
    assert (alone.wins, alone.losses, alone.difference, padded.difference) == (9, 1, 0.8, 0.2)
    assert alone.p_value == padded.p_value == compare(second, first).p_value == 22 / 1024
    assert 0 < padded.interval[0] < 0.2 < padded.interval[1]
    assert compare(first, first).p_value == 1


@pytest.mark.parametrize(
    ("status", "answer", "verdict", "planted"),
    [
        ("partial", "visby", "right", False),
        ("answered", "Kalmar, Sweden", "wrong", True),
        ("answered", "Lund", "wrong", False),
        ("not_found", None, "abstained", False),
        ("failed", None, "failed", False),
    ],
)
def test_wrong_answers_are_told_from_abstentions_and_failures(status, answer, verdict, planted):
    outcome = marked(question(wrong_answers=["Kalmar"]), Attempt(status, answer))
    assert (outcome.verdict, outcome.planted) == (verdict, planted)


def test_a_document_that_is_cited_twice_counts_once():
    cited = [
        Source(kind="file", uri=f"corpus#{id}", title="", retrieved="2026", metadata={"id": id})
        for id in "aax"
    ]
    outcome = marked(question(supporting=list("abc")), Attempt("answered", "Visby", cited))
    assert (outcome.cited, outcome.cited_supporting, outcome.supporting) == (2, 1, 3)


def outcome(verdict, calls=0, **more):
    return Outcome(id="", verdict=verdict, usage=Usage(model_calls=calls), supporting=2, **more)


OUTCOMES = [
    outcome("right", 4, f1=1, cited=2, cited_supporting=2, type="a", judged={"j": True}, seconds=1),
    outcome("wrong", 6, f1=0.5, cited=3, planted=True, disputes=1, judged={"j": True}, seconds=2),
    outcome("abstained", 8, planted=False, type="a", repairs=3, peak_prompt=900, seconds=9),
    outcome("failed"),
]


def test_shares_are_of_all_questions_and_effort_of_those_that_finished():
    expected = {
        "exact_match": 0.25,
        "f1": 0.375,
        "judged_accuracy": 0.5,
        "ungraded": 2,
        "citation_precision": 0.4,
        "citation_precision_when_right": 1,
        "citation_recall": 0.25,
        "planted_answer": 0.5,
        "planted_answer_undisputed": 0,
        "repaired": 0.25,
        "repairs": 1,
        "model_calls": 6,
        "peak_prompt": 900,
        "median_seconds": 2,
        "by_type": {"a": {"questions": 2, "exact_match": 0.5}},
    } | dict.fromkeys(["right", "wrong", "abstained", "failed"], 1)
    scores = scores_of(MethodOutcomes("ours", OUTCOMES), judge="j")
    assert {name: scores[name] for name in expected} == expected
    assert scores["intervals"]["exact_match"] == wilson(1, 4)


def test_the_mark_answered_is_scored_without_the_doubtful_results():
    asked = question(answer="Visby")
    given = [("answered", "Visby"), ("answered", "Lund"), ("partial", "Lund"), ("not_found", None)]
    outcomes = [marked(asked, Attempt(status, answer)) for status, answer in given]
    scores = scores_of(MethodOutcomes("ours", outcomes))
    assert (scores["exact_match"], scores["exact_match_when_answered"]) == (0.25, 0.5)


def test_what_cannot_be_measured_is_null_and_left_out_of_the_table():
    unpriced = Outcome(id="1", verdict="right", usage=Usage(cost_usd=None))
    sheets = [
        MethodOutcomes("ours", [unpriced]),
        MethodOutcomes("react", [Outcome(id="1", verdict="wrong")]),
    ]
    scores = summary({"suite": "towns", "model": "any", "profile": "full"}, sheets)
    for name in ("judged_accuracy", "citation_recall", "planted_answer", "cost_usd"):
        assert scores[name] is None
    text = " ".join(as_text(scores).split())
    assert "| Exact match | 100.0% (21 to 100) | 0.0% (0 to 79) |" in text
    assert "ours against react, exact match: +100.0 points" in text
    assert "Citation" not in text
