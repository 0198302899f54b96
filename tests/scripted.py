"""A scripted model and a small library to search, for running the whole graph.

The model sees nothing but its prompts. It understands sentences of one form, "The mayor of Orla is
Ann Ek.", and goals of one form, "What is the mayor of Orla?". A test overrides any call by name.
"""

import asyncio
import json
import re
from dataclasses import dataclass

from langchain_core.documents import Document
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.retrievers import BaseRetriever
from langgraph.checkpoint.memory import InMemorySaver

from treeseeker import Result, build_graph
from treeseeker.state.run import Run

OPENINGS = {
    "You plan": "plan",
    "You revise": "replan",
    "You steer": "decide",
    "You pick": "pick",
    "You read": "extract",
    "Each pair": "confirm",
    "Choose the operation": "derive",
    "Answer the user": "write",
    "You check": "verify",
    "You prepare": "claims",
    "You hold": "stances",
    "You write one": "section",
}
SENTENCE = re.compile(r"The (.+?) of (.+?) is (.+)\.$")
GOAL = re.compile(r"Goal \d+ \((\w+)\): What is the (.+?) of (.+)\?")


def call_name(instructions):
    return next(name for start, name in OPENINGS.items() if instructions.startswith(start))


def search(query):
    return {"tool": "search", "query": query}


def read(document, **more):
    """A number is that of a listed document."""
    return {
        "tool": "read",
        "document": f"D{document}" if isinstance(document, int) else document,
        **more,
    }


def goal(question, kind="value", depends_on=(), queries=(), constraints=(), **more):
    """Its first query is its first step, and the others are fallbacks."""
    return {
        "question": question,
        "kind": kind,
        "depends_on": list(depends_on),
        "actions": [search(query) for query in queries[:1]],
        "fallbacks": list(queries[1:]),
        "constraints": list(constraints),
        **more,
    }


def move(action, *, relies_on=(), rating=(2, 2, 0), **target):
    """A string is a search for it."""
    rated = dict(zip(("value", "uncertainty", "risk"), rating, strict=True))
    actions = [search(action) if isinstance(action, str) else action]
    return {**rated, "actions": actions, "relies_on": relies_on, **target}


def options(number=1, exploit=None, explore=None, prune=None):
    return {"goal": number, "exploit": exploit, "explore": explore, "prune": prune}


def sentences(prompt):
    """The number and text of each line shown."""
    return [(int(n), text) for n, text in re.findall(r"^(\d+)\| (.*)", prompt, re.MULTILINE)]


def fact(lines, entity, attribute, value):
    return {"lines": str(lines), "entity": entity, "attribute": attribute, "value": value}


def answer(value, *facts, **more):
    """A number is a place in the reply's own facts."""
    return {"value": value, "facts": [f"N{n}" if isinstance(n, int) else n for n in facts], **more}


def extraction(facts=(), answers=(), *, likely=(), conflicts=(), goals=None, **progress):
    """For one goal, unless `goals` are given. It is done once it has an answer."""
    own = {"goal": 1, "answers": answers, "done": bool(answers)} | progress
    return {
        "facts": [{"id": f"N{number}", **fact} for number, fact in enumerate(facts, start=1)],
        "likely": likely,
        "conflicts": conflicts,
        "goals": [own] if goals is None else goals,
    }


def extract(prompt, keeps=lambda subject: True, **progress):
    """Takes every sentence that it understands, and answers each goal with those that fit it."""
    said = [(line, match) for line, text in sentences(prompt) if (match := SENTENCE.match(text))]
    said = [(line, match) for line, match in said if keeps(match.groups()[:2])]
    facts = [fact(line, match[2], match[1], match[3]) for line, match in said]
    goals = []
    for number, line in enumerate(re.findall(r"^Goal \d+ \(.*", prompt, re.MULTILINE), start=1):
        kind, *wanted = asked.groups() if (asked := GOAL.match(line)) else [None]
        answers = [
            answer(member, place)
            for place, (_, match) in enumerate(said, start=1)
            if list(match.groups()[:2]) == wanted and kind != "findings"
            for member in (match[3].split(", ") if kind == "list" else [match[3]])
        ]
        goals.append({"goal": number, "answers": answers, "done": bool(answers)} | progress)
    return extraction(facts, goals=goals)


def decide(prompt):
    """Starts the first untried path, and gives up when there is none."""
    goals = []
    for number, tree in enumerate(prompt.split("## Goal ")[1:], start=1):
        path = re.search(r"Untried path 1 \(\w+\): (.*)", tree)
        goals.append(options(number, explore=path and move(path[1], path=1)))
    return {"goals": goals}


def confirm(prompt):
    """The newer side wins, and without two different dates it is a dispute."""
    rulings = []
    for number, conflict in enumerate(prompt.split("\nConflict ")[1:], start=1):
        a, b = (re.search(r"published (\d*)", side)[1] for side in conflict.split("\n  B: "))
        verdict = "dispute" if a == b or not (a and b) else "A" if a > b else "B"
        rulings.append({"conflict": number, "reason": "By their dates.", "verdict": verdict})
    return {"rulings": rulings}


def claim(text, *facts, **more):
    return {"text": text, "facts": facts, **more}


def written(answer, *claims, form="prose", **more):
    sections = [{"heading": None, "form": form, "claims": claims}]
    return {"answer": answer, "sections": sections, "is_whole": True} | more


def write(prompt):
    """Claims every quote, and answers with the last goal's first answer."""
    quoted = re.findall(r"^(\d+)\. .*?«(.*?)»", prompt, re.MULTILINE)
    derived = re.findall(r"^Derivation (\d+): (.*)", prompt, re.MULTILINE)
    found = re.findall(r"^Found.* -> (.*)", prompt, re.MULTILINE) or [quoted[0][1]]
    last = found[-1].split("; ")[0]
    claims = [claim(text, int(number)) for number, text in quoted]
    claims += [claim(text, derivation=int(number)) for number, text in derived]
    return written(None if last == "nothing" else last, *claims)


def verify(prompt):
    numbers = re.findall(r"^Claim (\d+):", prompt, re.MULTILINE)
    verdicts = [{"claim": int(number), "entailed": True} for number in numbers]
    return {"claims": verdicts, "answer_follows": True}


def claims(prompt):
    """One claim for each sentence that it understands."""
    found = []
    for number, text in re.findall(r"^Sentence (\d+): (.*)", prompt, re.MULTILINE):
        found.append({"sentence": int(number), "claims": []})
        if said := SENTENCE.match(text):
            question = f"What is the {said[1]} of {said[2]}?"
            claim = {"text": text, "kind": "value", "question": question, "value": said[3]}
            found[-1]["claims"].append(claim | {"queries": []})
    return {"sentences": found}


def stances(prompt):
    """A statement is supported if its quotes have its last word."""
    judged = []
    for number, block in enumerate(re.split(r"\nStatement \d+: ", prompt)[1:], start=1):
        statement, _, quotes = block.partition("\n")
        word = re.escape(statement.rstrip(".").split()[-1])
        stance = "supports" if re.search(rf"(?<!\w){word}(?!\w)", quotes) else "contradicts"
        judged.append({"statement": number, "reason": "", "stance": stance})
    return {"statements": judged}


def sentence(text, *facts, criterion=None):
    return {"text": text, "translation": None, "facts": facts, "criterion": criterion}


def section(prompt):
    """A sentence for each fact, or a cell for each criterion that a fact names."""
    stated = re.findall(r"^Fact (\d+): (.*) \(independent", prompt, re.MULTILINE)
    criteria = re.findall(r"^Criterion (\d+): (.*)", prompt, re.MULTILINE)
    cells = [
        sentence(SENTENCE.match(text)[3], int(fact), criterion=int(number))
        for number, name in criteria
        for fact, text in stated
        if name in text
    ]
    return {"sentences": cells if criteria else [sentence(text, int(n)) for n, text in stated]}


DEFAULTS = {
    "claims": claims,
    "stances": stances,
    "section": section,
    "plan": lambda prompt: {"goals": [goal(re.search("Question: (.*)", prompt)[1])]},
    "replan": {"goals": [], "relies_on": []},
    "decide": decide,
    "extract": extract,
    "confirm": confirm,
    "write": write,
    "verify": verify,
}


class Script:
    """Each override is a reply, or a function from the prompt to one."""

    def __init__(self, *goals, **overrides):
        self.replies = DEFAULTS | ({"plan": {"goals": goals}} if goals else {}) | overrides
        self.calls = []

    def __call__(self, instructions, prompt):
        name = call_name(instructions)
        self.calls.append((name, prompt))
        reply = self.replies[name]
        reply = reply(prompt) if callable(reply) else reply
        if "This step only tests" in prompt and isinstance(reply, dict):
            reply = {key: value for key, value in reply.items() if key != "goals"}
        return reply if isinstance(reply, str) else json.dumps(reply)

    def prompts(self, name):
        return [prompt for called, prompt in self.calls if called == name]

    def over_http(self, body):
        """For a loopback server that speaks OpenAI's protocol."""
        return self(*(message["content"] for message in body["messages"][:2]))

    def model(self, delay=0):
        return ScriptedModel(script=self, delay=delay)


class ScriptedModel(BaseChatModel):
    script: object
    delay: object = 0
    """Seconds, or a function from the prompt to seconds."""

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        prompt = next(message.text for message in messages if message.type == "human")
        text = self.script(messages[0].text, prompt)
        read, wrote = sum(len(message.text) for message in messages) // 4, len(text) // 4
        usage = {"input_tokens": read, "output_tokens": wrote, "total_tokens": read + wrote}
        return ChatResult(
            generations=[ChatGeneration(message=AIMessage(text, usage_metadata=usage))]
        )

    async def _agenerate(self, messages, stop=None, run_manager=None, **kwargs):
        await asyncio.sleep(self.delay(messages[1].text) if callable(self.delay) else self.delay)
        return self._generate(messages)


@dataclass
class Page:
    title: str
    text: str
    published: str | None = None
    found_by: str | None = None
    """Words that a query must hold to find it. The title, unless given."""
    url: str | None = None

    @property
    def uri(self):
        return self.url or f"library:{self.title}/{self.published}".replace(" ", "-")


class Library(BaseRetriever):
    pages: list
    queries: list = []

    def __init__(self, *pages):
        super().__init__(pages=list(pages))

    def _get_relevant_documents(self, query, *, run_manager=None):
        self.queries.append(query)
        return [
            Document(p.text, metadata={"title": p.title, "url": p.uri, "published": p.published})
            for p in self.pages
            if (p.title if p.found_by is None else p.found_by).lower() in query.lower()
        ]


@dataclass
class Finished:
    result: Result
    run: Run
    events: list

    def logged(self, type):
        return [event["data"] for event in self.events if event["type"] == type]

    def statements(self, ids):
        return [item.statement for item in self.result.evidence if item.id in ids]


async def research(script, sources, question="A question?", *, delay=0, **settings):
    """Runs the compiled graph, and returns its result with the state behind it."""
    saver, config = InMemorySaver(), {"configurable": {"thread_id": "test"}}
    graph = build_graph(model=script.model(delay), search=sources, checkpointer=saver, **settings)
    output = await graph.ainvoke({"question": question}, config, durability="exit")
    state = (await graph.aget_state(config)).values
    result = Result.model_validate(output["result"])
    return Finished(result, Run.model_validate(state["run"]), state["events"])
