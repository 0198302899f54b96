"""From a caller's input and options to a new run, within the operator's limits."""

import math
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from pydantic import ValidationError

from treeseeker.errors import SettingsError
from treeseeker.graph.channels import Input, Json, State
from treeseeker.jobs import lineage
from treeseeker.settings import Context, RunOptions, Settings, first_problem
from treeseeker.state.budget import EFFORTS, Budget
from treeseeker.state.jobs import Exchange, JobSpec
from treeseeker.state.run import Run
from treeseeker.text.user_input import checked_question
from treeseeker.text.words import clip, fingerprint

LIMITS = ("max_rounds", "max_tokens", "max_cost", "max_seconds")
ANSWERS = "treeseeker_question"
"""The key under which a reply carries the fingerprint of its question."""
_SENTENCES_PER_BUDGET = 10


@dataclass(frozen=True)
class Start:
    """A run as it was opened, with the events of those that it descends from."""

    run: Run
    events: list[Json]


def new_run_id() -> str:
    return secrets.token_hex(5)


def question_in(state: Input) -> str:
    """`question` goes before a new message, unless an earlier turn left it in the state."""
    messages, question = state.get("messages", []), state.get("question")
    asked, replies = (_turns(messages) or [("", [])])[-1]
    if question and asked and not replies:
        answered = {message.response_metadata.get(ANSWERS) for message in messages}
        with suppress(SettingsError):
            if fingerprint(checked_question(question)) not in answered:
                return checked_question(question)
        question = None
    return checked_question(question or asked)


def _turns(messages: list[AnyMessage]) -> list[tuple[str, list[AIMessage]]]:
    """Each of the user's messages with its replies. Words beside a tool call are no reply."""
    turns: list[tuple[str, list[AIMessage]]] = []
    for message in messages:
        if isinstance(message, HumanMessage):
            turns.append((str(message.text), []))
        elif turns and isinstance(message, AIMessage) and message.text:
            calls = message.tool_calls or message.invalid_tool_calls
            if not (calls or message.additional_kwargs.get("function_call")):
                turns[-1][1].append(message)
    return turns


def _exchanges(messages: list[AnyMessage], question: str) -> list[Exchange]:
    """The answer of a turn is our own reply if it has one, and otherwise its last."""
    turns, exchanges = _turns(messages), []
    for number, (asked, replies) in enumerate(turns, start=1):
        own = [reply for reply in replies if ANSWERS in reply.response_metadata]
        # What a router says about the question now being asked does not answer it.
        is_open = number == len(turns) and asked.split() == question.split()
        if asked and (answers := own or ([] if is_open else replies)):
            answer = clip(answers[-1].text, 600)
            exchanges.append(Exchange(question=clip(asked, 600), answer=answer))
    return exchanges[-lineage.MAX_EXCHANGES :]


def options_in(context: object) -> Context:
    """A parent graph hands down its own context, which need not be ours."""
    if isinstance(context, Context):
        return context
    try:
        return Context.model_validate(context if isinstance(context, Mapping) else {})
    except ValidationError as error:
        raise SettingsError(first_problem(error)) from None


def budget_for(settings: Settings, options: RunOptions | None = None) -> Budget:
    """The caller's limits, else the operator's, and never more than the operator allows."""
    options = options or RunOptions()
    budget = EFFORTS[options.effort or settings.effort or "standard"].model_copy()
    for name in LIMITS:
        by_effort = getattr(budget, name) if options.effort else None
        wanted = getattr(options, name) or by_effort or getattr(settings, name)
        setattr(budget, name, wanted or getattr(budget, name))
    return lowered(budget, settings)


def lowered(budget: Budget, settings: Settings) -> Budget:
    """Within the operator's ceilings, which a caller who edits the state may have passed."""
    most = EFFORTS[settings.effort or "deep"]
    limits = {}
    for name in LIMITS:
        ceiling = getattr(settings, name) or getattr(most, name)
        limits[name] = min(filter(None, [getattr(budget, name), ceiling]), default=None)
    return budget.model_copy(update=limits)


def budget_for_job(settings: Settings, job: JobSpec) -> Budget:
    """A long draft is many questions, so the limits that the user has not set grow with it."""
    budget = budget_for(settings)
    for name in LIMITS:
        if getattr(budget, name) and not getattr(settings, name):
            shares = max(1, math.ceil(len(job.sentences) / _SENTENCES_PER_BUDGET))
            setattr(budget, name, getattr(budget, name) * shares)
    return budget


def start_in(state: State, settings: Settings, options: Context) -> Start:
    """A question follows up the thread's last run, or else the earlier turns of its chat."""
    run = open_run(new_run_id(), question_in(state), settings, options)
    run.review_plan, run.job.length = options.review_plan, options.length
    last, result = state.get("run"), state.get("result")
    if last and result and last["id"] == result["run_id"]:
        return Start(lineage.followed_up(Run.model_validate(last), run, result["answer"]), [])
    run.earlier = _exchanges(state.get("messages", []), run.question)
    return Start(run, [])


def open_run(id: str, question: str, settings: Settings, options: RunOptions) -> Run:
    return Run(
        id=id,
        question=question,
        today=date.today().isoformat(),
        budget=budget_for(settings, options),
        repair_mode=options.repair or settings.repair or "selective",
    )
