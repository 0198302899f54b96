"""Whether the user's files agree, with the web or with each other."""

import io
import re

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tests.jobs.reading import quotes, to_the_point
from tests.scripted import (
    SENTENCE,
    Script,
    answer,
    extraction,
    fact,
    goal,
    move,
    options,
    read,
    sentences,
)
from tests.servers.site import Site, article
from tests.servers.tavily import TavilyServer

PUMPS = [f"Pump{letter}" for letter in "ABCDEFGHIJKL"]
DIFFERING, SCANNED, SILENT = ["PumpB", "PumpF", "PumpK"], "PumpD", "PumpH"


def comparing(against):
    aspect = {"question": "Which warranty does this document give?", "queries": ["warranty"]}
    return {"compare": {"aspects": [aspect], "against": against}, "goals": []}


def warranties(prompt):
    if "Which warranty" not in prompt:
        return to_the_point(prompt)
    said = [(n, m) for n, t in sentences(prompt) if (m := SENTENCE.match(t))]
    facts = [fact(n, m[2], m[1], m[3]) for n, m in said if m[1] == "warranty"]
    return extraction(facts, [answer(found["value"], 1) for found in facts])


def open_the_result(prompt):
    trees = range(1, prompt.count("## Goal ") + 1)
    return {"goals": [options(n, move(read(1, find="warranty"), branch=1)) for n in trees]}


def datasheet(pump):
    canvas = Canvas(io.BytesIO())
    if pump == SCANNED:
        canvas.drawImage(ImageReader(Image.new("L", (400, 500), 200)), 50, 100)
        return canvas.getpdfdata()
    canvas.drawString(72, 700, f"The colour of {pump} is grey.")
    canvas.showPage()
    if pump != SILENT:
        term = "twelve" if pump in DIFFERING else "thirty"
        canvas.drawString(72, 600, f"The warranty of {pump} is months {term}.")
    return canvas.getpdfdata()


@pytest.fixture
def web(monkeypatch):
    text = "The warranty of {} is months thirty. Ask any of our dealers about spare parts for it."

    def results(query):
        pump = re.search(r"Pump\w", query)[0]
        return [{"url": f"{site.url}/{pump}", "title": pump, "content": "Our finest pump yet."}]

    pages = {f"/{pump}": article(text.format(pump), title=pump) for pump in PUMPS}
    with Site(pages) as site, TavilyServer(results) as engine:
        monkeypatch.setenv("TREESEEKER_ALLOW_PRIVATE_HOSTS", "1")
        monkeypatch.setenv("TAVILY_BASE_URL", engine.url)
        yield engine


def by_outcome(result):
    found = {}
    for file in result["files"]:
        found.setdefault(file["outcome"], []).append(file["uri"].rpartition("/")[2][:-4])
    return found


def test_twelve_pdfs_against_a_site(office, web):
    office.script = Script(plan=comparing("web"), extract=warranties, decide=open_the_result)
    for pump in PUMPS:
        (office.folder / f"{pump}.pdf").write_bytes(datasheet(pump))
    result = office.ask("Do our datasheets agree with the vendor's site?", "--search", "tavily")

    assert "File 12: PumpL.pdf" in office.script.prompts("plan")[0]
    outcomes = by_outcome(result)
    assert (outcomes["differing"], outcomes["unreadable"]) == (DIFFERING, [SCANNED])
    assert (outcomes["silent"], len(outcomes["agreeing"])) == ([SILENT], 7)
    sources = {item["id"]: item["source"] for item in result["evidence"]}
    for pump in DIFFERING:
        file = result["files"][PUMPS.index(pump)]
        [ours], [theirs] = file["evidence"], file["other_evidence"]
        assert (file["value"], file["other_value"]) == ("months twelve", "months thirty")
        assert (sources[ours]["page"], sources[theirs]["uri"][-6:]) == (2, f"/{pump}")
        assert f"{pump}.pdf" in result["answer"]
    assert "scan" in result["files"][PUMPS.index(SCANNED)]["note"]
    assert (result["revisions"], result["disputes"]) == ([], [])
    assert not any("twelve" in query for query in web.queries)
    shown = office.go_on("show", result["run_id"]).out
    assert re.search(r"says: months twelve \(.*page 2\)", shown)


def test_a_refresh_sees_a_file_that_stopped_agreeing_and_one_that_was_added(office, web):
    office.script = Script(plan=comparing("web"), extract=warranties, decide=open_the_result)
    office.write(a="The warranty of PumpA is months thirty.")
    first = office.ask("Do they agree?", "--search", "tavily")
    office.write(
        a="The warranty of PumpA is months six.", b="The warranty of PumpB is months thirty."
    )
    second = office.child("refresh", first)
    assert by_outcome(first) == {"agreeing": ["a"]}
    assert by_outcome(second) == {"differing": ["a"], "agreeing": ["b"]}
    assert second["files"][0]["value"] == "months six"


@pytest.mark.parametrize(
    ("terms", "outcomes"),
    [
        (["long", "long", "short"], {"agreeing": ["0", "1"], "differing": ["2"]}),
        (["short", "quite long", "so long"], {"differing": ["0"], "agreeing": ["1", "2"]}),
        (["long", "short"], {"differing": ["0", "1"]}),
        (["long"], {"uncompared": ["0"]}),
    ],
)
def test_without_the_web_files_are_compared_with_the_commonest_value(office, terms, outcomes):
    office.script = Script(plan=comparing("each other"), extract=warranties)
    office.write(**{str(n): f"The warranty of PumpA is {term}." for n, term in enumerate(terms)})
    (office.folder / "x.ppt").write_text("Slides.")
    result = office.ask("Do they agree?")
    assert by_outcome(result) == outcomes | {"unreadable": ["x"]}


def test_a_more_exact_file_agrees_with_a_less_exact_one(office):
    def stances(prompt):
        judged = []
        for number, block in enumerate(prompt.split("\nStatement ")[1:], start=1):
            statement, _, quoted = block.partition("\n")
            stance = "supports" if "two years" in statement else "unrelated"
            stance = "contradicts" if "short" in statement + quoted else stance
            judged.append({"statement": number, "reason": "", "stance": stance})
        return {"statements": judged}

    office.script = Script(plan=comparing("each other"), extract=warranties, stances=stances)
    terms = {"a": "24 months from delivery", "b": "two years", "c": "short"}
    office.write(**{name: f"The warranty of PumpA is {term}." for name, term in terms.items()})
    assert by_outcome(office.ask("Do they agree?")) == {"agreeing": ["a", "b"], "differing": ["c"]}


def test_a_goal_can_aim_at_one_file_at_the_documents_or_at_the_web(office, web):
    asked = "What is the warranty of PumpA?"
    office.write(a="The warranty of PumpA is short.", b="The warranty of PumpA is long.")
    for aim, found in [({"file": 2}, {"long."}), ({"where": "documents"}, {"short.", "long."})]:
        office.script = Script(goal(asked, **aim))
        result = office.ask(asked, "--search", "tavily", "--max-rounds", 1)
        assert {item["quote"].split()[-1] for item in result["evidence"]} == found
    assert web.queries == []
    office.script = Script(goal(asked, where="web"), decide=open_the_result)
    result = office.ask(asked, "--search", "tavily")
    assert quotes(result, ["E1"]) == ["The warranty of PumpA is months thirty."]
    assert result["disputes"] == []


def test_correcting_one_file_leaves_the_others_and_a_refresh_keeps_it(office):
    office.script = Script(plan=comparing("each other"), extract=warranties)
    office.write(**dict.fromkeys("abc", "The warranty of PumpA is Thirty."))
    first = office.ask("Do they agree?")
    [id] = first["files"][0]["evidence"]
    second = office.child("correct", first, "--evidence", id, "--statement", "Nine")
    (office.folder / "d.pdf").write_text("Not a PDF.")
    third = office.child("refresh", second)
    assert by_outcome(third) == {"differing": ["a"], "agreeing": ["b", "c"], "unreadable": ["d"]}
    assert [change["text"] for change in third["changes"]] == ["The file d.pdf"]
