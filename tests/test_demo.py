import json
import subprocess
import sys

import platformdirs
import pytest

from treeseeker.cli.demo import PAGES, QUESTION
from treeseeker.compact import prompts
from treeseeker.text.names import names


@pytest.mark.real_model
def test_the_demo_builds_on_the_outdated_page_then_repairs_it(monkeypatch, tmp_path):
    weights = platformdirs.user_data_path("treeseeker") / "models"
    weights.mkdir(parents=True, exist_ok=True)
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "models").symlink_to(weights)
    command = [sys.executable, "-m", "treeseeker", "demo", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)

    result = json.loads(done.stdout)
    quotes = {item["id"]: item["quote"] for item in result["evidence"]}
    assert result["status"] == "answered"
    assert "Hallam" in result["answer"]
    [revision] = result["revisions"]
    assert "Martin Oakes" in quotes[revision["old"][0]]
    assert "Leonie Brandt" in quotes[revision["new"][0]]
    assert "Tresk" in quotes[revision["withdrawn"][0]]
    assert "Backtrack" in done.stderr
    pages = "\n".join(page.read_text() for page in PAGES.iterdir())
    assert all(quote in pages for quote in quotes.values())


def test_no_prompt_example_shares_a_name_or_the_subject_of_the_demo():
    messages = [*prompts.plan(""), *prompts.restate(""), *prompts.read(""), *prompts.blank("")]
    examples = " ".join(message.text for message in messages)
    titles = [page.read_text().splitlines()[1] for page in PAGES.iterdir()]
    words = {name for text in [QUESTION, *titles] for name in names(text) if len(name) > 3}
    assert {"Selwyn", "Hallam"} <= words
    assert not [word for word in [*words, "island", "harbourmaster"] if word in examples]
