"""A comparison of files that share a name."""

import re

import lxml.html

from tests.scripted import Script, extract
from treeseeker.report.links import short_places


def test_each_file_gets_the_shortest_path_that_tells_it_apart():
    paths = ["/x/a/new/d.pdf", "/x/b/new/d.pdf", "/x/b/old/d.pdf", "/x/b/e%20f.pdf", "/d.pdf"]
    names = short_places([*(f"file://{path}" for path in paths), "https://www.x.org/d.pdf"])
    wanted = ["a/new/d.pdf", "b/new/d.pdf", "old/d.pdf", "e f.pdf", "/d.pdf", "x.org"]
    assert list(names.values()) == wanted


def test_four_datasheets_on_two_questions_have_a_labelled_line_for_each(office):
    asked = [f"What is the {name} of Pump?" for name in ("warranty", "colour")]
    aspects = [{"question": question, "queries": []} for question in asked]
    plan = {"compare": {"aspects": aspects, "against": "each other"}, "goals": []}
    office.script = Script(plan=plan, extract=extract)
    for name in "abcd":
        term = "short" if name == "c" else "long"
        text = f"Sheet {name * 3}. The warranty of Pump is {term}. The colour of Pump is grey."
        (office.folder / name).mkdir()
        (office.folder / name / "datasheet.txt").write_text(text)
    result = office.ask("Do they agree?")
    assert "1 differing (c/datasheet.txt)" in result["answer"]

    shown = office.go_on("show", result["run_id"]).out
    name, warranty, colour = shown.partition("Files\n")[2].splitlines()[:3]
    assert name == "  differing: c/datasheet.txt"
    assert f"{asked[0]} — differing, says: short (c/datasheet.txt), compared with: long" in warranty
    assert re.search(r"colour of Pump\? — agreeing, says: grey .* \(./datasheet.txt\)", colour)

    page = lxml.html.fromstring(office.go_on("show", result["run_id"], "--format", "html").out)
    rows = page.xpath("//*[@id='files']//li")
    assert [row.findtext("div/p") for row in rows] == [f"{n}/datasheet.txt" for n in "cabd"]
    labels = [aspect.find("p").text_content() for aspect in rows[0].find_class("aspect")]
    assert labels == [f"{asked[0]} differing", f"{asked[1]} agreeing"]
