"""`check`: a verdict for every sentence of a draft."""

from pathlib import Path

import pytest

import treeseeker
from tests.jobs.reading import kinds, quotes, to_the_point
from tests.scripted import Library, Page, Script, claims
from treeseeker.compact.stances import stance
from treeseeker.jobs.stances import StanceInput
from treeseeker.state.facts import Quote, Source

DRAFT = [
    "The length of Tarn is 88 km.",
    "The mayor of Orla is Bo Lind.",
    "The depth of Vik is 9 metres.",
    "The motto of Roma is Onward.",
    "We think that you will love it here.",
]


@pytest.fixture
def sources(office):
    office.script = Script(extract=to_the_point)
    office.write(
        tarn="The length of Tarn is 88 km.",
        orla="The mayor of Orla is Ann Ek.",
        vik="The depth of Vik is 9 metres.",
        survey="The depth of Vik is 7 fathoms.",
        draft=" ".join(DRAFT),
    )


@pytest.mark.parametrize("given", ["docs/draft.txt", " ".join(DRAFT)])
def test_each_sentence_gets_its_verdict_and_the_draft_is_not_its_own_source(office, sources, given):
    ended = office.start("check", given, "--json")
    verdicts = ended.json["verdicts"]
    assert [verdict["sentence"] for verdict in verdicts] == DRAFT
    assert [(verdict["verdict"], verdict["correction"]) for verdict in verdicts] == [
        ("supported", None),
        ("contradicted", "Ann Ek"),
        ("disputed", None),
        ("no_evidence", None),
        ("not_checkable", None),
    ]
    assert quotes(ended.json, verdicts[1]["evidence"]) == ["The mayor of Orla is Ann Ek."]
    assert len(verdicts[2]["evidence"]) == 2
    assert ended.status == 1
    page = office.go_on("show", ended.id, "--format", "html").out
    assert f"{DRAFT[1]}</span><ins>Ann Ek</ins>" in page


def test_a_check_is_refreshed_like_any_run(office, sources):
    first = office.start("check", " ".join(DRAFT[:2]), "--json").json
    office.write(orla="The mayor of Orla is Bo Lind.")
    ended = office.go_on("refresh", first["run_id"], "--json")
    assert [verdict["verdict"] for verdict in ended.json["verdicts"]] == ["supported"] * 2
    assert (ended.status, kinds(ended.json)) == (0, ["changed"])


@pytest.mark.parametrize("broken", ["claims", "extract", "stances"])
def test_a_claim_that_could_not_be_checked_does_not_pass(office, sources, broken):
    office.script.replies[broken] = "Sorry."
    ended = office.start("check", DRAFT[1], "--json")
    [verdict] = ended.json["verdicts"]
    assert (ended.status, verdict["verdict"]) == (3, "not_checkable")
    assert verdict["note"].startswith("Not checked")


def test_a_figure_that_no_claim_covers_is_named():
    def forgetful(prompt):
        return claims(prompt.replace(", for 12 years", ""))

    library = Library(Page("Orla", "The mayor of Orla is Ann Ek."))
    draft = "The mayor of Orla is Ann Ek, for 12 years."
    result = treeseeker.check(draft, model=Script(claims=forgetful).model(), search=library)
    found = [(verdict.verdict, verdict.note) for verdict in result.verdicts]
    assert found == [("supported", None), ("not_checkable", "No claim covers: 12.")]


@pytest.mark.slow
def test_a_long_draft_is_checked_whole_with_bounded_prompts():
    towns = [f"Town{a}{b}" for a in "abcdefghij" for b in "klmnopqrst"]
    library = Library(*(Page(town, f"The depth of {town} is 9 m.") for town in towns))
    script = Script()
    draft = " ".join(f"The depth of {town} is 9 m." for town in towns)
    result = treeseeker.check(draft, model=script.model(), search=library)
    assert result.answer == "100 supported"
    assert max(len(prompt) for _, prompt in script.calls) < len(draft) * 0.6


@pytest.mark.parametrize(
    ("given", "cause"),
    [("drafts/notes.md", "notes.md"), ("...", "is empty"), ("It is so. " * 301, "300 sentences")],
)
def test_a_missing_empty_or_overlong_draft_is_refused(office, given, cause):
    refused = office.start("check", given)
    assert (refused.status, cause in refused.err, office.calls) == (2, True, [])


@pytest.mark.parametrize(
    ("stated", "found", "quote", "expected"),
    [
        ("1921", "4 May 1921", "Born 4 May 1921.", "supports"),
        ("4 May 1921", "1921", "Born in 1921.", "unrelated"),
        ("1990", "1921", "(1921 - 1990)", "contradicts"),
        ("24 months", "2 years", "For two years.", "supports"),
        ("1 year", "2 years", "For two years.", "contradicts"),
        ("$5", "€5", "It costs €5.", "contradicts"),
        ("Denmark", "Danish", "A Danish poet.", "supports"),
        ("Bo Lind", "Ann Ek", "Directed by Ann Ek and Bo Lind.", "supports"),
        ("Bo Lind", "Ann Ek", "Directed by Ann Ek, starring Bo Lind.", "unrelated"),
    ],
)
def test_code_takes_a_stance_from_the_two_values(stated, found, quote, expected):
    quoted = Quote(text=quote, source=Source(kind="file", uri="file:///a"))
    assert stance(StanceInput("", "", stated, found, [quoted])) == expected


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("d.html", "<article><p>{0}</p></article><footer>{1}</footer>"),
        ("d.md", "---\ndescription: {1}\n---\n\n{0}\n"),
    ],
)
def test_what_a_source_would_lose_as_clutter_is_checked_in_a_draft(office, sources, name, form):
    Path(name).write_text(form.format(" ".join([DRAFT[0]] * 20), DRAFT[1]))
    (office.folder / "draft.txt").unlink()
    assert office.start("check", name).status == 1


def test_a_report_overwrites_no_input_and_is_never_a_source(office):
    office.write(orla="The mayor of Orla is Ann Ek.")
    for name in ("draft.md", "docs/notes.md"):
        Path(name).write_text("We like it here.")
        refused = office.start("check", "draft.md", "--output", name)
        assert (refused.status, Path(name).read_text()) == (2, "We like it here.")
    for name in ("docs/r.html", "docs/r.md", "docs/r.md"):
        assert office.start("ask", "What is the mayor of Orla?", "--output", name).status == 0
    office.write(orla="The mayor of Orla is Bo Lind.")
    result = office.ask("What is the mayor of Orla?")
    assert (result["status"], result["answer"], len(result["warnings"])) == (
        "answered",
        "Bo Lind",
        2,
    )
