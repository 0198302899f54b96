"""One baseline at work on one question: its tools, its budget, and the pages that it has seen."""

import asyncio
from collections.abc import Sequence

from langchain_core.messages import BaseMessage

from treeseeker.errors import ReadError, SearchError
from treeseeker.evaluation.baselines.prompt_set import (
    Move,
    PromptSet,
    Shown,
    Stage,
    ToolResult,
    Turn,
)
from treeseeker.evaluation.outcomes import Attempt, CitedClaim
from treeseeker.models.request import Model, Request
from treeseeker.nodes.asking import topic_of
from treeseeker.nodes.deps import metered
from treeseeker.prompts.template import out_of_range
from treeseeker.state import plan
from treeseeker.state.facts import Source
from treeseeker.state.run import Run
from treeseeker.state.steps import Excerpt
from treeseeker.state.trees import Action, Lead
from treeseeker.state.usage import Meter
from treeseeker.text.urls import strip_urls
from treeseeker.text.values import states
from treeseeker.text.words import clip
from treeseeker.tools import passage_ranking
from treeseeker.tools.actions.search import RESULTS
from treeseeker.tools.toolbox import Toolbox

_NO_ANSWER = ("", "unknown")


class BaselineRun:
    """It keeps its accounts in a `Run`, so that the budget is enforced as it is for the graph."""

    def __init__(self, run: Run, model: Model, tools: Toolbox, prompts: PromptSet) -> None:
        self.run, self.prompts, self.topic = run, prompts, topic_of(run)
        self.tried: list[Action] = []
        self._model, self._tools = model, tools
        self._pages: list[Lead] = []
        self._shown: list[Shown] = []
        self._refusals = 0

    def may_go_on(self) -> bool:
        run = self.run
        out_of_rounds = "max_rounds" if run.rounds >= run.budget.max_rounds else None
        run.stop_reason = run.stop_reason or out_of_rounds or run.budget.spent(run.usage, "search")
        patience = run.budget.patience if self.prompts.heeds_refusals else 1
        return not run.stop_reason and self._refusals < patience

    def title(self, page: int) -> str:
        return clip(self._pages[page - 1].title or self._pages[page - 1].uri, 120)

    def opening_result(self) -> ToolResult:
        """The pages that the question itself names."""
        named = [Lead(uri=uri, origin="question") for uri in plan.question_pages(self.run)]
        return ToolResult(leads=self._listed(named))

    async def ask(self, stage: Stage, messages: Sequence[BaseMessage]) -> Turn | None:
        def check(turn: Turn) -> str | None:
            move = turn.move()
            opened = [move.page or 0] if move.action in ("open", "find") else []
            return out_of_range({"page": (opened + (move.sources or []), len(self._pages))})

        schema, room = self.prompts.schema(stage), self.prompts.max_output
        is_final = stage in ("only", "last")
        request = Request("answer" if is_final else "step", schema, messages, room, check)
        with metered(self.run, "answer" if is_final else "search") as meter:
            turn = await self._model.ask(request, meter)
        self.run.impaired |= meter.failed
        return turn

    async def act(self, move: Move, *, skip_seen: bool = False) -> ToolResult:
        assert move.action != "answer"
        uri = "" if move.action == "search" else self._pages[(move.page or 0) - 1].uri
        action = Action(tool=move.action, text=strip_urls(move.text), uri=uri)
        self.run.rounds += 1
        if any(action.repeats(earlier) for earlier in self.tried):
            self._refusals += 1
            self.run.log("refused", action=str(action))
            return ToolResult(remark="That was tried already.")
        self._refusals = 0
        focus = action.text if move.action == "find" else f"{self.run.question} {action.text}"
        self.run.log("decision", action=action.model_dump())
        with metered(self.run, "search") as meter:
            try:
                async with asyncio.timeout(meter.seconds_left):
                    return await self._look(action, focus, meter, skip_seen)
            except TimeoutError:
                meter.ran_out, remark = "max_seconds", "The time ran out."
            except SearchError as error:
                self.run.impaired = True
                self.run.stop_reason = "search_failed" if error.lasting else None
                remark = f"A search failed: {error}"
            except ReadError as error:
                self.tried.append(action)
                remark = str(error)
            meter.warnings.append(remark)
        return ToolResult(remark=remark)

    async def _look(self, action: Action, focus: str, meter: Meter, skip_seen: bool) -> ToolResult:
        seen = {(shown.source.uri, shown.text) for shown in self._shown} if skip_seen else set()

        def wanted(excerpt: Excerpt) -> Excerpt | None:
            shown = self.prompts.narrowed([excerpt], focus)
            return None if any((e.source.uri, text) in seen for e, text in shown) else excerpt

        if action.tool == "search":
            meter.usage.searches += 1
            found = await self._tools.search(action.text, RESULTS)
            meter.warnings += found.warnings
            self.run.impaired |= found.incomplete
            leads = passage_ranking.result_leads(found.documents)
            excerpts = await asyncio.to_thread(
                passage_ranking.from_results, found.documents, focus, wanted
            )
        else:
            page = await self._tools.open(action.uri)
            meter.usage.pages += 1
            leads = passage_ranking.page_leads(page, action.uri, focus)
            excerpts = await asyncio.to_thread(passage_ranking.from_page, page, focus, wanted)
        self.tried.append(action)
        passages = [
            Shown(self._number(_lead(excerpt.source)), excerpt.source, text)
            for excerpt, text in self.prompts.narrowed(excerpts, focus)
        ]
        self._shown += passages
        return ToolResult(
            passages, self._listed(leads), "" if passages else "Nothing new was found."
        )

    def _number(self, lead: Lead) -> int:
        if all(page.uri != lead.uri for page in self._pages):
            self._pages.append(lead)
        return [page.uri for page in self._pages].index(lead.uri) + 1

    def _listed(self, leads: Sequence[Lead]) -> dict[int, str]:
        return {page: self.title(page) for page in [self._number(lead) for lead in leads]}

    def attempt(self, turn: Turn | None) -> Attempt:
        """The answer is taken as it is: a guess from memory can only help a baseline's score."""
        run, move = self.run, turn.move() if turn else Move("answer", "")
        answer = move.text.strip()
        attempt = Attempt(
            "failed" if run.impaired or turn is None else "not_found",
            usage=run.usage,
            stop_reason=run.stop_reason or "resolved",
            warnings=run.warnings,
            events=run.unsent,
        )
        if answer.lower().rstrip(".") not in _NO_ANSWER:
            attempt.status, attempt.answer, attempt.cited = "answered", answer, self._cited(move)
            passages = [
                f"{s.source.title}: {s.text}" for s in self._shown if s.source in attempt.cited
            ]
            attempt.claims = [CitedClaim(text=f"{run.question} {answer}", passages=passages)]
        return attempt

    def _cited(self, move: Move) -> list[Source]:
        if move.sources is None:  # As in the compact profile, code finds where the words stand.
            return [shown.source for shown in self._shown if states(shown.text, move.text)][:1]
        return [shown.source for shown in self._shown if shown.page in move.sources]


def _lead(source: Source) -> Lead:
    return Lead(uri=source.uri, title=source.title, origin="result")
