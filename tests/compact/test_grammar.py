"""What code makes of a question's words, with no model."""

import pytest

from treeseeker.compact import answer_type, comparisons, entity_gate, splitting
from treeseeker.state.facts import Source
from treeseeker.state.steps import Excerpt


@pytest.mark.parametrize(
    ("question", "steps"),
    [
        (
            "How tall is the tower that Ann Ek built?",
            ["What is the tower that Ann Ek built?", "How tall is #1?"],
        ),
        (
            "When was the firm that makes the Tern ferry founded?",
            ["What is the firm that makes the Tern ferry?", "When was #1 founded?"],
        ),
        (
            "Who is the mayor of the town Ann Ek is from?",
            ["What is the town Ann Ek is from?", "Who is the mayor of #1?"],
        ),
        (
            "What is the motto of the school which employs the poet who wrote Ten Lamps?",
            [
                "Who is the poet who wrote Ten Lamps?",
                "What is the school which employs #1?",
                "What is the motto of #2?",
            ],
        ),
        (
            "On which island is the town where Ann Ek was born?",
            ["What is the town where Ann Ek was born?", "On which island is #1?"],
        ),
        ("Who is the poet who wrote Ten Lamps?", []),
        ("What is the name of the poet who wrote Ten Lamps?", []),
        ("How tall is the tower that leans?", []),
        ("Who directed the film Grey Harbour?", []),
        ("When is the deadline that Ofcom set?", []),
        ("When did the firm that owns Tern go public?", []),
        ("What was the revenue of the firm that bought Tern in 2023?", []),
        ("Who is the head of the firm that makes Tern, and when was he chosen?", []),
        ("Ann Ek won a race against which runner from Orla?", []),
        ("What did the poet who wrote Ten Lamps use as a pen name?", []),
    ],
)
def test_what_a_clause_describes_is_looked_up_first(question, steps):
    assert splitting.by_clauses(question) == steps


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("What is the date of birth of the singer of You Are?", "Who is the singer of You Are?"),
        ("Who is the wife of Ann Ek's son?", "Who is Ann Ek's son?"),
        ("Where did Ann Ek's son die?", "Who is Ann Ek's son?"),
        ("Which prize did the author of Ten Lamps win?", "Who is the author of Ten Lamps?"),
        ("Which river runs through Ann Ek's birthplace?", "What is Ann Ek's birthplace?"),
    ],
)
def test_an_unsound_plan_gives_way_to_the_questions_own_nesting(question, first):
    goals = splitting.specs(question, [question])
    assert goals[0].question == first
    assert goals[1].question == question.replace(first.partition(" is ")[2][:-1], "{G1}")


@pytest.mark.parametrize(
    "question",
    [
        "Who is the chair of the board of Acme?",
        "What is the size of the order of Acme?",
        "What is the name of the author of Ten Lamps?",
        "Where was the author of Ten Lamps for the Road born?",
        "Who is Ann Ek's father-in-law?",
        "When was Acme's logo changed?",
    ],
)
def test_a_question_that_goes_through_no_one_is_not_split(question):
    assert splitting.by_role(question) == []


def test_names_cannot_be_ranked_so_such_a_plan_is_refused():
    question, pair = "Who was the first to swim it, Ann Ek or Bo Lind?", ["Ann Ek", "Bo Lind"]
    assert comparisons.specs(question, pair, "Who was the first X?") == []


def test_a_role_that_only_the_prompts_examples_have_is_dropped():
    question, pair = "Do Ann Ek and Bo Lind have the same nationality?", ["Ann Ek", "Bo Lind"]
    goals = comparisons.specs(question, pair, "What is the nationality of the authors of X?")
    assert goals[0].question == "What is the nationality of Ann Ek?"


@pytest.mark.parametrize(
    ("question", "value", "answer"),
    [
        ("In what year was Tern built?", "3 June 1902", "1902"),
        ("When was Tern built?", "3 June 1902", "3 June 1902"),
        ("Where did Ann Ek die?", "in Visby, Gotland", "Visby"),
        ("Where did Ann Ek die?", "Washington, D.C", "Washington, D.C"),
        ("Where does Acme have offices?", "Orla, Visby, Roma", "Orla, Visby, Roma"),
        ("What state is Acme based in?", "Austin, Texas", "Austin, Texas"),
        ("What is the year end of Acme?", "31 March 2024", "31 March 2024"),
        ("Which town is older, Orla, Gotland or Roma?", "Orla, Gotland", "Orla, Gotland"),
        ("Who built Tern?", "Otto, Count of Lemmer", "Otto, Count of Lemmer"),
    ],
)
def test_the_answer_is_the_part_of_the_value_that_was_asked_for(question, value, answer):
    assert answer_type.as_asked(question, value) == answer


@pytest.mark.parametrize(
    ("name", "text", "is_admitted"),
    [
        ("Ann Ek", "Ann Maria Ek (born 1950) is a teacher.", True),
        ("Orla Airlines", "Orla Eagle Airlines (founded 1984) is small.", False),
        ("First National Bank of Orla", "The First National Bank of Tresk is old.", False),
        ("Ann Ek", "Ann Lind met Bo Ek.", False),
        ("UOT", "The University of Orla and Tresk opened.", True),
        ("UOT", "The Union of Tailors opened.", False),
        ("Orla Regatta in 2020", "The 2020 regatta at Orla was won by Tern.", True),
        ("Orla Open Sea Regatta in 2020", "The 2019 Orla Open Sea Regatta was wet.", False),
        ("U.S. Open in 2020", "Tern won the 2020 US Open.", True),
    ],
)
def test_the_gate_knows_a_name_in_other_words(name, text, is_admitted):
    excerpt = Excerpt(text=text, sentences=[(0, len(text))], source=Source(kind="file", uri="a"))
    assert bool(entity_gate.aboutness(excerpt, f"What of {name}?", name)) == is_admitted


@pytest.mark.parametrize(
    ("question", "value"),
    [("What is the state of the merger?", "pending"), ("What is the year-on-year growth?", "12%")],
)
def test_a_word_that_only_looks_like_a_kind_rejects_no_value(question, value):
    assert answer_type.as_expected_type(question, value) == value
