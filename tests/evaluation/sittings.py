"""Puts questions to methods, with a model whose replies are set out beforehand."""

import json
from contextlib import aclosing
from pathlib import Path

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from treeseeker.evaluation.bench import Bench
from treeseeker.evaluation.suites import Question
from treeseeker.profiles import resources_for
from treeseeker.settings import load_settings


class Turns(BaseChatModel):
    """Gives its replies in order, or asks a function of the prompt. An exception is raised."""

    replies: object
    prompts: list = []

    def __init__(self, *replies):
        super().__init__(replies=replies[0] if callable(replies[0]) else list(replies))

    @property
    def _llm_type(self):
        return "turns"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        self.prompts.append(prompt := "\n".join(message.text for message in messages))
        reply = self.replies(prompt) if callable(self.replies) else self.replies.pop(0)
        if isinstance(reply, Exception):
            raise reply
        read = len(prompt) // 4
        usage = {"input_tokens": read, "output_tokens": 10, "total_tokens": read + 10}
        message = AIMessage(json.dumps(reply), usage_metadata=usage)
        return ChatResult(generations=[ChatGeneration(message=message)])


def step(action, text, notes="", *, page=None, sources=(), profile="full"):
    reply = {"notes": notes, "action": action, "text": text}
    return reply | {"page": page, "sources": sources} if profile == "full" else reply


def question(text="A question?", answer="Visby", id="1", **more):
    return Question(id=id, question=text, answers=[answer], **more)


def bench_of(model, library=None, **settings):
    return Bench(resources_for(load_settings(**settings), model, library))


async def attempt(method, model, library, text="A question?", **settings):
    bench = bench_of(model, library, **settings)
    async with aclosing(bench.resources):
        await bench.warm_up([method])
        return await bench.attempt(method, question(text))


def write_suite(name, questions, corpus=()):
    Path(name).mkdir(exist_ok=True)
    for stem, records in {"questions": questions, "corpus": corpus}.items():
        if records:
            lines = "".join(json.dumps(record) + "\n" for record in records)
            Path(name, f"{stem}.jsonl").write_text(lines, encoding="utf-8")
    return Path(name)
