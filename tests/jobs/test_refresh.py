"""`refresh`: the sources are read again, and the searches made anew."""

import os

import pytest

import treeseeker
from tests.jobs.reading import kinds, to_the_point
from tests.scripted import Library, Page, Script, claim, extraction, goal, written
from tests.servers.site import Response, Site, article
from tests.servers.tavily import TavilyServer
from treeseeker.tools.reading import READER_VERSION


@pytest.fixture
def first(office):
    goals = goal("What is the mayor of Orla?"), goal("What is the birthplace of {G1}?")
    office.script = Script(*goals, extract=to_the_point)
    office.write(
        orla="The mayor of Orla is Bo Lind.",
        bo="The birthplace of Bo Lind is Kalmar.",
        ann="The birthplace of Ann Ek is Visby.",
    )
    return office.ask()


def test_with_nothing_changed_it_says_so_and_asks_no_model(office, first):
    second = office.child("refresh", first)
    assert (second["changed"], second["changes"], office.calls) == (False, [], [])
    assert (second["answer"], second["claims"]) == ("Kalmar", first["claims"])
    assert second["usage"]["searches"] == 2
    assert "Nothing changed." in office.go_on("refresh", second["run_id"]).out
    assert office.calls == []


def test_an_edited_file_changes_the_answer_and_is_named_as_the_cause(office, first):
    office.write(orla="The mayor of Orla is Ann Ek.")
    second = office.child("refresh", first)
    assert (second["answer"], second["changed"]) == ("Visby", True)
    assert kinds(second) == ["changed", "removed", "added"]
    cause = second["changes"][0]
    assert cause["uri"].endswith("orla.txt")
    assert cause["text"] == "The mayor of Orla is Bo Lind. → The mayor of Orla is Ann Ek."
    assert "orla.txt" in office.go_on("show", second["run_id"]).out

    office.write(orla="The mayor of Orla is Bo Lind.")
    assert office.child("refresh", second)["answer"] == "Kalmar"


def test_a_better_extraction_of_an_unchanged_file_is_no_changed_fact(office, first, monkeypatch):
    page = office.folder / "orla.txt"
    stamp = page.stat()
    page.write_text("The mayor of Orla is B o Lind, as a newer reader has it.")
    os.utime(page, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    with monkeypatch.context() as newer:
        newer.setattr("treeseeker.jobs.rereading.READER_VERSION", READER_VERSION + 1)
        office.script.replies["extract"] = extraction()
        second = office.child("refresh", first)
    assert (second["answer"], second["changed"]) == ("Kalmar", False)
    assert office.child("refresh", first)["changed"]


def test_a_reworded_quote_or_one_more_agreeing_source_is_no_change(office, first):
    office.write(orla="The mayor of Orla is Bo  Lind.", more="Hi.\n\nThe mayor of Orla is Bo Lind.")
    second = office.child("refresh", first)
    assert (second["answer"], second["changed"], second["revisions"]) == ("Kalmar", False, [])
    assert "The mayor of Orla is Bo  Lind." in [item["quote"] for item in second["evidence"]]


def test_a_deleted_file_withdraws_its_facts_and_an_unreadable_one_does_not(office, first):
    (office.folder / "orla.txt").write_bytes(b"\0\1\2" * 50)
    second = office.child("refresh", first)
    assert (second["answer"], second["changed"], kinds(second)) == ("Kalmar", False, ["unchecked"])
    (office.folder / "orla.txt").unlink()
    third = office.child("refresh", second)
    assert (third["answer"], third["changed"], kinds(third)) == (None, True, ["removed"] * 2)


def test_a_new_member_of_a_list_is_added_and_followed(office):
    goals = goal("What is the ferry of Orla?", "list"), goal("What is the captain of {G1}?")
    office.script = Script(*goals, extract=to_the_point)
    office.write(a="The ferry of Orla is Tern.", c="The captain of Tern is Ann Ek.")
    first = office.ask()
    office.write(b="The ferry of Orla is Skua.", d="The captain of Skua is Bo Lind.")
    second = office.child("refresh", first)
    added = [change["text"] for change in second["changes"] if change["kind"] == "added"]
    assert added == ["The ferry of Orla is Skua.", "The captain of Skua is Bo Lind."]


def test_a_newer_source_is_found_by_searching_anew_and_a_missing_answer_too():
    library = Library()
    tools = {"model": Script().model(), "search": library}
    result = treeseeker.ask("What is the mayor of Orla?", **tools)
    for year, mayor, kind in [("2016", "Bo Lind", "added"), ("2024", "Ann Ek", "changed")]:
        library.pages.append(Page("Orla", f"The mayor of Orla is {mayor}.", year))
        result = treeseeker.refresh(result, **tools)
        assert (result.answer, kinds(result.model_dump())) == (mayor, [kind])


def test_a_page_is_read_past_the_cache_and_one_that_is_down_withdraws_nothing(monkeypatch):
    monkeypatch.setenv("TREESEEKER_ALLOW_PRIVATE_HOSTS", "1")
    text = "The mayor of Orla is {}. The town hall stands by the harbour and opens on weekdays."
    pages = {"/": article(text.format("Bo Lind"))}
    with Site(pages) as site, TavilyServer() as engine:
        monkeypatch.setenv("TAVILY_BASE_URL", engine.url)
        model = Script(goal("What is the mayor of Orla?")).model()
        first = treeseeker.ask(f"Who is mayor? See {site.url}", model=model, search="tavily")
        site.pages["/"] = Response("Down.", status=404)
        down = treeseeker.refresh(first, model=model)
        site.pages["/"] = article(text.format("Ann Ek"))
        edited = treeseeker.refresh(down, model=model)
    assert (first.answer, down.answer, edited.answer) == ("Bo Lind", "Bo Lind", "Ann Ek")
    assert (down.changed, set(kinds(down.model_dump()))) == (False, {"unchecked"})


def test_a_line_that_has_grown_is_a_change(office, first):
    office.write(orla="The mayor of Orla is Bo Lind.son-Ek.")
    change = office.child("refresh", first)["changes"][0]
    assert (change["kind"], change["text"][-15:]) == ("changed", "Bo Lind.son-Ek.")


def test_a_follow_up_cannot_cite_an_uncited_fact_that_a_refresh_saw_deleted(office):
    office.script = Script(write=written("Ann Ek", claim("The mayor of Orla is Ann Ek.", 1)))
    office.write(orla="The mayor of Orla is Ann Ek. The river of Orla is Ume.")
    first = office.ask("What is the mayor of Orla?")
    office.write(orla="The mayor of Orla is Ann Ek.")
    second = office.child("refresh", first)
    office.script = Script()
    third = office.go_on("ask", "What is the river of Orla?", "--continue", second["run_id"])
    assert (second["changed"], third.status) == (False, 1)
