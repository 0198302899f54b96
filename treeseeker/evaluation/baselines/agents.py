"""The three baselines. They differ only in what the model is shown of its earlier steps."""

from collections.abc import Awaitable, Callable

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from treeseeker.evaluation.baselines.compact import CompactPrompts
from treeseeker.evaluation.baselines.full import FullPrompts
from treeseeker.evaluation.baselines.prompt_set import Move, PromptSet, Report, Turn
from treeseeker.evaluation.baselines.run import BaselineRun
from treeseeker.nodes.treesearch.tree_view import MAX_STEPS


async def single_shot(baseline: BaselineRun) -> Turn | None:
    """One search for the question as asked, and one reading."""
    result = await baseline.act(Move("search", baseline.topic.question))
    return await baseline.ask("only", baseline.prompts.single_shot(baseline.topic, result))


async def react(baseline: BaselineRun) -> Turn | None:
    """The whole trajectory in every prompt. It is only appended to, so its start stays cached."""
    prompts, topic = baseline.prompts, baseline.topic
    messages = as_expected_type = prompts.react(topic)
    if (result := baseline.opening_result()).leads:
        messages = [*messages, prompts.observation(topic, result)]
    while baseline.may_go_on():
        turn = await baseline.ask("next" if baseline.run.rounds else "first", messages)
        if turn is None:
            break
        if turn.move().action == "answer":
            return turn
        result = await baseline.act(turn.move(), skip_seen=True)
        as_expected_type = messages
        messages = [
            *messages,
            AIMessage(turn.model_dump_json()),
            prompts.observation(topic, result),
        ]
    # A trajectory that has outgrown the context or the budget answers without its last step.
    return await _conclude(baseline, messages) or await _conclude(baseline, as_expected_type)


async def rolling_report(baseline: BaselineRun) -> Turn | None:
    """One report, rewritten after every step, with a list of its sources but no link to them."""
    prompts, topic = baseline.prompts, baseline.topic
    report, result = Report(), baseline.opening_result()
    while baseline.may_go_on():
        messages = prompts.rolling_report(topic, report, result)
        turn = await baseline.ask("next" if baseline.run.rounds else "first", messages)
        if turn is None:
            break
        if (move := turn.move()).action == "answer":
            return turn
        result = await baseline.act(move)
        sources = {page: baseline.title(page) for page in move.sources or []}
        report = Report(move.notes, sources, [str(a) for a in baseline.tried[-MAX_STEPS:]])
    return await _conclude(baseline, prompts.rolling_report(topic, report, result))


async def _conclude(baseline: BaselineRun, messages: list[BaseMessage]) -> Turn | None:
    if not baseline.run.rounds:  # With nothing searched, an answer could only be a guess.
        return None
    last = HumanMessage(f"{messages[-1].text}\nNo more searching is possible. Answer now.")
    return await baseline.ask("last", [*messages[:-1], last])


BASELINES: dict[str, Callable[[BaselineRun], Awaitable[Turn | None]]] = {
    "single-shot": single_shot,
    "react": react,
    "rolling-report": rolling_report,
}
PROMPT_SETS: dict[str, PromptSet] = {"full": FullPrompts(), "compact": CompactPrompts()}
