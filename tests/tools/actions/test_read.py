"""What the reader is shown when it asks for parts of a document."""

import re

import pytest

from tests.scripted import Script, extraction, goal, read, research, sentences

SECTIONS = ["Setup", "Backup", "Restore", "Upgrade"]


@pytest.fixture
def shown(tmp_path):
    def section(name):
        return f"## {name}\n\n" + "\n\n".join(
            f"{name} step {n} {'goes on ' * 55}." for n in range(9)
        )

    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/manual.md").write_text("\n\n".join(map(section, SECTIONS)))
    (tmp_path / "docs/note.md").write_text("A short note.\n\nIt has two lines.")

    async def show(action):
        script = Script(goal("How?", actions=[action]), extract=extraction())
        await research(script, None, docs=[tmp_path / "docs"], max_rounds=1)
        return script.prompts("extract")[0]

    return show


def steps(prompt):
    return [m[0] for _, text in sentences(prompt) if (m := re.match(r"\w+ step \d", text))]


async def test_a_section_is_read_to_its_end(shown):
    prompt = await shown(read("manual.md", part="restore"))
    assert steps(prompt) == [f"Restore step {n}" for n in range(9)]


async def test_a_section_has_its_boxes_and_names_what_follows_it(shown, tmp_path):
    (tmp_path / "docs/guide.html").write_text(
        "<h2>Usage</h2><p>Usage step 1.</p>"
        "<div class=warning><h3>Warning</h3><p>Warning step 2.</p></div><p>Usage step 3.</p>"
        "<h2>Other</h2><p>Other step 4.</p><h2>Usage</h2><p>Usage step 5.</p>"
        "<h3>Caveats</h3><p>Caveats step 6.</p>"
    )
    prompt = await shown(read("guide.html", part="Usage"))
    assert steps(prompt) == ["Usage step 1", "Warning step 2", "Usage step 3", "Usage step 5"]
    assert "Next is §5 Caveats." in prompt


async def test_a_range_gives_what_follows_a_passage(shown):
    prompt = await shown(read("Manual", part="8-9"))
    assert steps(prompt) == ["Setup step 8", "Backup step 0"]
    assert "It has §0-35." in prompt


@pytest.mark.parametrize("part", ["outline", "No such heading", None])
async def test_an_outline_says_where_each_section_starts(shown, part):
    prompt = await shown(read("manual", part=part))
    assert "Outline: §0 Setup; §9 Backup; §18 Restore; §27 Upgrade" in prompt
    assert bool(steps(prompt)) == (part is None)


async def test_a_short_document_is_read_whole(shown):
    assert [text for _, text in sentences(await shown(read("note")))] == [
        "A short note.",
        "It has two lines.",
    ]


async def test_a_name_that_no_document_has_is_told_to_the_model(shown):
    assert "refused: no document is called '../secret'" in await shown(read("../secret"))
