"""Turn an operation into requests for the tools: the reading budget is shared among its actions.

The budget is a ceiling. A search shows a few passages, and other tools what was asked of them.
"""

from treeseeker.nodes.deps import Deps
from treeseeker.nodes.treesearch.step import Step, Task
from treeseeker.state.budget import CHARACTERS_A_TOKEN
from treeseeker.tools.passage_ranking import Limits

_LEAST = 2000
_FIRST_SEARCH, _FURTHER_SEARCH = 4000, 1500
_FINDINGS_FACTOR = 2
_MOST_EXCERPTS = 40


async def operate(step: Step, deps: Deps) -> Step:
    # Half of what the step may spend is left for the instructions, the known facts and the reply.
    tokens = min(deps.model.reading_tokens, step.allowance.tokens / 2)
    characters = max(int(tokens * CHARACTERS_A_TOKEN), _LEAST) // len(step.tasks)
    for task in step.tasks:
        task.shares = deps.use(share_out)(task, characters, len(step.tasks) > 1)
    return step


def share_out(task: Task, characters: int, is_one_of_many: bool) -> list[tuple[str, Limits]]:
    view, actions = task.view, task.observation.decision.actions
    searches = sum(action.tool == "search" for action in actions)
    others, is_open_ended = len(actions) - searches, view.kind == "findings"
    usual = _FURTHER_SEARCH * searches
    if searches and not (is_one_of_many or view.challenged):
        usual += _FIRST_SEARCH - _FURTHER_SEARCH
    searching = min(
        usual * (_FINDINGS_FACTOR if is_open_ended else 1), characters // (1 + bool(others))
    )
    is_after_new = view.challenged or view.wants_new
    return [
        (
            action.text or view.goal,
            Limits(
                characters=searching // searches
                if action.tool == "search"
                else (characters - searching) // others,
                excerpts=_MOST_EXCERPTS,
                per_result=3 if is_open_ended else 2,
                rereads=0 if is_after_new else 2,
            ),
        )
        for action in actions
    ]
