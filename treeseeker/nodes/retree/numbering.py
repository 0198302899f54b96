"""The numbers by which a reader points: F1 for a known fact, D1 for a document, 1 for a line."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from treeseeker.nodes.treesearch.step import Task
from treeseeker.state.steps import Excerpt
from treeseeker.state.trees import Lead


@dataclass(frozen=True)
class Line:
    task: int
    excerpt: Excerpt
    sentence: int


@dataclass
class NumberedDocument:
    label: str
    passages: list[tuple[str, list[tuple[int, str]]]] = field(default_factory=list)


class Numbering:
    """What one reading is shown. A passage that several actions brought is shown once."""

    def __init__(self, tasks: Sequence[Task], share: float = 1) -> None:
        """With a `share` below 1, only that part of each task's passages is shown."""
        known = ([t.view.challenged] if t.view.challenged else t.view.facts for t in tasks)
        self.facts = list({fact.id: fact for facts in known for fact in facts}.values())
        self.excerpts = [task.excerpts[: math.ceil(len(task.excerpts) * share)] for task in tasks]
        self.lines: list[Line] = []
        self.leads: list[Lead] = []
        self.documents: list[NumberedDocument] = []
        by_uri: dict[str, list[tuple[int, Excerpt]]] = {}
        for place, excerpts in enumerate(self.excerpts):
            for excerpt in excerpts:
                by_uri.setdefault(excerpt.source.uri, []).append((place, excerpt))
        for found in by_uri.values():
            self._add(sorted(found, key=lambda pair: pair[1].position or 0))
        others = (
            lead
            for t in tasks
            if not t.view.challenged
            for lead in t.observation.leads + t.view.leads
        )
        for lead in {lead.uri: lead for lead in others if lead.uri not in by_uri}.values():
            self.leads.append(lead)
            what = "a link" if lead.origin == "link" else "not shown"
            self.documents.append(NumberedDocument(f"D{len(self.leads)} {lead} ({what})"))

    def _add(self, found: list[tuple[int, Excerpt]]) -> None:
        source = found[0][1].source
        label = source.title or "untitled"
        if source.kind in ("web", "file"):
            self.leads.append(lead := Lead(uri=source.uri, title=source.title, origin="result"))
            label = f"D{len(self.leads)} {lead}"
        else:
            label = f"From {label}"
        label += f", published {source.published}" * bool(source.published)
        document = NumberedDocument(label + " (to judge)" * any(e.awaits for _, e in found))
        shown: set[tuple[int | None, str, tuple[int, int]]] = set()
        heading = source.title
        for task, excerpt in found:
            lines = []
            for sentence, span in enumerate(excerpt.sentences):
                if (key := (excerpt.position, excerpt.text, span)) not in shown:
                    shown.add(key)
                    self.lines.append(Line(task, excerpt, sentence))
                    lines.append((len(self.lines), excerpt.sentence(sentence)))
            place = f"§{excerpt.position}" if excerpt.position is not None else ""
            is_new = excerpt.heading and excerpt.heading != heading and lines
            if is_new and lines[0][1] != excerpt.heading:
                place = f"{place} in {excerpt.heading}".strip()
            if lines:
                heading = excerpt.heading or heading
                document.passages.append((place, lines))
        self.documents.append(document)

    def lines_at(self, written: str) -> list[Line] | None:
        """The lines that "7", "7-9" or "3, 7-9" stands for. None where there are no such lines."""
        numbers: list[int] = []
        for first, last in re.findall(r"(\d{1,6})(?:\s*[-–]\s*(\d{1,6}))?", written):
            numbers += range(int(first), int(last or first) + 1)
        if not numbers or min(numbers) < 1 or max(numbers) > len(self.lines):
            return None
        return [self.lines[number - 1] for number in dict.fromkeys(numbers)]
