"""The leaf trace: a little of what a branch saw last. It is dropped when the branch moves on."""

from collections.abc import Sequence

from treeseeker.state.run import Run
from treeseeker.state.steps import Excerpt
from treeseeker.state.trees import Node
from treeseeker.text.words import clip, most_relevant

_PASSAGES = 3


def record(excerpts: Sequence[Excerpt], focus: str) -> list[str]:
    """The most relevant sentence of each of a step's first passages."""
    trace = []
    for excerpt in excerpts[:_PASSAGES]:
        [sentence] = most_relevant(focus, excerpt.shown, str, 1)
        trace.append(f"{clip(excerpt.source.title, 80)}: {clip(sentence, 220)}")
    return trace


def shown(run: Run, node: Node | None) -> list[str]:
    """A node's trace, less any sentence that has since proved wrong."""
    gone = [clip(quote.text, 200).removesuffix("…") for _, quote in run.refuted()]
    return [seen for seen in (node.trace if node else []) if not any(g in seen for g in gone)]
