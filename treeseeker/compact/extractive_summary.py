"""An open question in the compact profile: code picks the sentences that bear on it."""

import re
from collections.abc import Sequence

from treeseeker.nodes.retree.binding import is_quotable
from treeseeker.nodes.treesearch.step import StepView
from treeseeker.state.steps import Excerpt, Finding, Reading
from treeseeker.text.words import clip, coverage, most_relevant, terms, tokens

_PER_PASSAGE = 2
_SHORTEST = 5
_REWORDED = 0.6
_ASKING = terms("main options overview summary summarise compare trade offs tradeoffs pros cons")


def summarize(view: StepView, excerpts: Sequence[Excerpt]) -> Reading:
    wanted = terms(view.goal) - _ASKING
    reading = Reading(read=[excerpt.mark(view.goal) for excerpt in excerpts])
    for excerpt in excerpts:
        usable = [
            number
            for number, text in enumerate(excerpt.shown)
            if len(tokens(text)) >= _SHORTEST and is_quotable(excerpt, number, number)
        ]
        if old := view.challenged:
            usable = [n for n in usable if coverage(old.value, excerpt.sentence(n)) >= _REWORDED]
            for number in most_relevant(old.value, usable, excerpt.sentence, 1):
                same = {"entity": old.entity, "attribute": old.attribute}
                reading.findings.append(extract_of(excerpt, number).model_copy(update=same))
        elif len(wanted & terms(f"{excerpt.source.title} {excerpt.text}")) >= min(2, len(wanted)):
            best = most_relevant(view.goal, usable, excerpt.sentence, _PER_PASSAGE)
            reading.findings += [extract_of(excerpt, number) for number in sorted(best)]
    return reading


def extract_of(excerpt: Excerpt, number: int) -> Finding:
    """Its attribute is its words, so two sentences conflict only where just a figure differs."""
    text = clip(excerpt.sentence(number), 500)
    return Finding(
        entity=excerpt.source.title or excerpt.heading or "Other",
        attribute=re.sub(r"\d", "", text),
        value=text,
        statement=text,
        quote=excerpt.quote(number, number),
    )
