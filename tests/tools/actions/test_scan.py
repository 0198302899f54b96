"""What the reader is shown of a scan."""

import pytest

from tests.scripted import Script, extraction, goal, research, sentences


@pytest.mark.parametrize("conditions", [{}, {"having": ["ferry"]}])
async def test_every_matching_sentence_of_a_paragraph_is_shown(tmp_path, conditions):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/tern.md").write_text("Tern is a ferry. It is blue. Its fare is 4 crowns.")
    scan = {"tool": "scan", "pattern": "tern|fare", **conditions}
    script = Script(goal("How much?", actions=[scan]), extract=extraction())
    await research(script, None, docs=[tmp_path / "docs"], max_rounds=1)
    shown = [text for _, text in sentences(script.prompts("extract")[0])]
    assert shown[1:] == ["Tern is a ferry.", "Its fare is 4 crowns."]
