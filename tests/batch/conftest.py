import csv
import re
from pathlib import Path

import pytest

from tests.scripted import Script
from tests.servers.openai import OpenAIServer
from tests.servers.tavily import TavilyServer
from treeseeker.cli.main import main


class Towns:
    """A model and a search engine on loopback, which know every town's mayor but Nowhere's."""

    def __init__(self):
        self.script = Script()
        self.model = OpenAIServer(lambda body: self.script.over_http(body))
        self.search = TavilyServer(self.pages)

    @staticmethod
    def pages(query):
        if not (asked := re.search(r"the (\w+) of (\w+)", query)):
            return []  # A challenge.
        attribute, town = asked.groups()
        value = {"mayor": f"Ann {town}sen", "river": f"{town}water"}.get(attribute)
        text = f"The {attribute} of {town} is {value}."
        page = {"url": f"https://example.org/{town}/{attribute}", "title": town, "content": text}
        return [page] if value and town != "Nowhere" else []

    @staticmethod
    def write(*names):
        Path("in.csv").write_text("\n".join(["town", *names]) + "\n")

    def command(self, *flags, file="in.csv", output="out.csv"):
        asked = {"--column", "--question"} & set(flags)
        question = [] if asked else ["--question", "What is the mayor of {town}?"]
        model = ["--model", "any", "--base-url", self.model.url]
        return ["batch", file, "--output", output, *question, *model, "--search", "tavily", *flags]

    def run(self, *flags, **files):
        return main(self.command(*flags, **files))

    @staticmethod
    def rows(output="out.csv"):
        with Path(output).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def column(self, name):
        return [row[name] for row in self.rows()]

    @property
    def planned(self):
        """The town of each run that has begun."""
        prompts = self.script.prompts("plan")
        return [re.search(r"Question: .*? of (\w+)", prompt)[1] for prompt in prompts]


class Notes(Towns):
    """The same servers, for a batch over the folder `notes`. It names no search engine."""

    @staticmethod
    def write(**texts):
        for name, text in texts.items():
            path = Path("notes", name if "." in name else f"{name}.md")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def command(self, *flags, file="notes", output="out.csv"):
        asked = {"--column", "--question", "--schema"} & set(flags)
        question = [] if asked else ["--question", "What is the end of the lease?"]
        model = ["--model", "any", "--base-url", self.model.url]
        return ["batch", file, "--output", output, *question, *model, *flags]


@pytest.fixture
def towns(monkeypatch):
    yield from _serving(Towns(), monkeypatch)


@pytest.fixture
def notes(monkeypatch):
    yield from _serving(Notes(), monkeypatch)


def _serving(towns, monkeypatch):
    with towns.model, towns.search:
        monkeypatch.setenv("TAVILY_BASE_URL", towns.search.url)
        monkeypatch.setenv("TAVILY_API_KEY", "tvly-test")
        yield towns
