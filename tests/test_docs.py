"""The docs' examples, run in a folder that has the files they name, with a scripted model."""

import re
import shlex
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.jobs.reading import to_the_point
from tests.runs.commands import cli
from tests.scripted import DEFAULTS, Script, goal
from tests.servers.openai import OpenAIServer
from tests.servers.tavily import TavilyServer
from treeseeker.cli.parser import parser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WARRANTY = "What is the warranty of Aquila?"
WEB = [
    "The founder of Nokia is Fredrik Idestam.",
    "The birthplace of Fredrik Idestam is Tyrvanto.",
    "The CEO of Acme is Jo Reed.",
    "The warranty of Aquila is two years.",
]
NOTES = {
    "orla.txt": "The mayor of Orla is Bo Lind. The population of Orla is 1,200.",
    "ann.txt": "The birthplace of Ann Ek is Visby.",
    "bo.txt": "The birthplace of Bo Lind is Kalmar.",
    "town.txt": "Orla has voted. The mayor of Orla is Bo Lind.",
    "ferry.txt": "The fare of the ferry is 4 crowns.",
}
PLANS = {
    "founder of Nokia": ["founder of Nokia", "birthplace of {G1}"],
    "founded Nokia": ["founder of Nokia"],
    "CEO of Acme": ["CEO of Acme"],
    "that mayor born": ["mayor of Orla", "birthplace of {G1}"],
    "mayor of Orla": ["mayor of Orla"],
}


def plan(prompt):
    question = re.search("Question: (.*)", prompt)[1]
    if "datasheets" in question:
        aspect = {"question": WARRANTY, "queries": []}
        return {"compare": {"aspects": [aspect], "against": "web"}, "goals": []}
    if "main options" in question:
        return {"goals": [goal("Which ferry?", "findings", label="Ferries")]}
    if fields := re.findall(r'^Field "(\w+)"', prompt, re.MULTILINE):
        return {"goals": [goal(f"What is the {name} of Orla?", label=name) for name in fields]}
    steps = next(steps for words, steps in PLANS.items() if words in question)
    return {"goals": [goal(f"What is the {step}?") for step in steps]}


def read(prompt):
    return DEFAULTS["extract"](prompt) if "(findings)" in prompt else to_the_point(prompt)


@pytest.fixture
def folder(monkeypatch):
    for name in ("notes", "pdfs"):
        Path(name).mkdir()
    for name, text in NOTES.items():
        Path("notes", name).write_text(text)
    Path("draft.md").write_text("The fare of the ferry is 4 crowns.")
    Path("firms.csv").write_text("company\nAcme\n")
    canvas = Canvas("pdfs/aquila.pdf")
    canvas.drawString(72, 700, "The warranty of Aquila is one decade.")
    canvas.save()
    pages = [
        {"url": f"https://example.org/{n}", "title": "Web", "content": t} for n, t in enumerate(WEB)
    ]
    script = Script(plan=plan, extract=read)
    with OpenAIServer(script.over_http) as model, TavilyServer(pages) as search:
        given = {"OPENAI_BASE_URL": model.url, "TAVILY_BASE_URL": search.url}
        given["TREESEEKER_MODEL"] = "any"
        for name, value in (given | {"OPENAI_API_KEY": "sk-1", "TAVILY_API_KEY": "tvly-1"}).items():
            monkeypatch.setenv(name, value)
        yield


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("treeseeker ")
    ]


@pytest.mark.parametrize("name", ["README.md", "docs/jobs.md"])
def test_each_command_runs_and_answers(folder, name):
    last = None
    for words in commands(ROOT / name):
        ended = cli(*(last if word == "RUN" else word for word in words))
        assert ended.status == 0, (words, ended.err)
        last = ended.id
    assert last
    assert {run["status"] for run in cli("runs", "--json").json} == {"answered"}


def test_each_way_to_build_on_a_run_makes_a_child(folder):
    parent = cli("ask", "What is the mayor of Orla?", "--docs", "notes").id
    listed = commands(ROOT / "docs/corrections.md")
    for words in listed:
        ended = cli(*(parent if word == "RUN" else word for word in words))
        assert ended.status == ("--wrong" in words), (words, ended.err)
    parents = [run["parent_run_id"] for run in cli("runs", "--json").json]
    assert parents.count(parent) == len(listed) > 0


@pytest.mark.parametrize(
    ("name", "expression", "value"),
    [
        ("README.md", "result.answer", "Fredrik Idestam"),
        ("docs/jobs.md", "result.data", {"mayor": "Bo Lind", "population": 1200}),
        ("docs/corrections.md", "more.answer", "Visby"),
        ("docs/embedding.md", "result.answer", "Fredrik Idestam"),
    ],
)
def test_the_python_example_runs(folder, name, expression, value):
    names = {"__name__": "example"}
    exec(blocks(ROOT / name, "python")[0], names)
    assert eval(expression, names) == value


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_parses_and_every_link_leads_somewhere(page):
    for words in commands(page):
        assert parser().parse_args(words).command == words[0]
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
