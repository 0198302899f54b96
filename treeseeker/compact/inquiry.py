"""What the compact reader looks for, and which passages it is shown for that."""

from collections.abc import Sequence
from dataclasses import dataclass

from treeseeker.compact import entity_gate, page_selection
from treeseeker.compact.comparisons import asks_yes_or_no, offers_a_choice
from treeseeker.state.steps import Excerpt
from treeseeker.text.words import contains, coverage, same_words, terms
from treeseeker.tools.passage_ranking import gist

_MAX_READS = 3
_PLAIN_TERMS = 3
"""A plain question has no more terms than these beside its subject."""
_NEARLY_ALL = 0.75


@dataclass(frozen=True)
class Inquiry:
    question: str
    subject: str
    is_second_opinion: bool = False
    """On a known fact. A stray reading would raise a false conflict, so the gate is narrower."""
    is_followed: bool = False
    """Its subject is an earlier answer, so there is no doubt which name it is about."""

    @property
    def relation(self) -> frozenset[str]:
        return terms(self.question) - terms(self.subject)

    @property
    def is_descriptive(self) -> bool:
        if self.is_followed or asks_yes_or_no(self.question):
            return False
        return len(self.relation) > _PLAIN_TERMS or offers_a_choice(self.question)

    def admitted(self, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
        """The passages most surely about the subject."""
        ranks = [entity_gate.aboutness(e, self.question, self.subject) for e in excerpts]
        ranked = [(rank, e) for rank, e in zip(ranks, excerpts, strict=True) if rank]
        if self.is_second_opinion or asks_yes_or_no(self.question):
            ranked = [(rank, e) for rank, e in ranked if self._is_addressed_by(e, rank)]
        ranked = self._reranked(ranked)
        best = max((rank for rank, _ in ranked), default=0)
        return [excerpt for rank, excerpt in ranked if rank == best][:_MAX_READS]

    def _reranked(self, ranked: list[tuple[int, Excerpt]]) -> list[tuple[int, Excerpt]]:
        """The more is asked about the subject, the less a page's title says."""
        if len(self.relation) >= _PLAIN_TERMS:
            return [(min(rank, entity_gate.MENTIONED), e) for rank, e in ranked]
        has = [(rank, e, self.relation & terms(page_selection.labelled(e))) for rank, e in ranked]
        with_all = [rank for rank, _, found in has if found == self.relation]
        if len(self.relation) > 1 and max(with_all, default=0) >= entity_gate.MENTIONED:
            return [(rank, e) for rank, e, found in has if found]
        return ranked

    def _is_addressed_by(self, excerpt: Excerpt, rank: int) -> bool:
        """Whether it is the subject's own page, or has a sentence on both subject and relation."""
        if self.is_descriptive:
            return coverage(self.question, page_selection.labelled(excerpt)) >= _NEARLY_ALL
        if "(" in self.subject:  # It has namesakes, which a mention does not tell apart.
            return rank == entity_gate.EXACT or same_words(excerpt.source.title, self.subject)
        if rank >= entity_gate.TITLED:
            return True
        name, most = entity_gate.unqualified(self.subject), _NEARLY_ALL * len(self.relation)
        naming = (text for text in excerpt.shown if contains(text, name))
        return any(len(self.relation & terms(text)) >= most for text in naming)

    def shown(self, excerpt: Excerpt, max_characters: int) -> str:
        """The passage's gist, under its title where that alone names the subject."""
        focus = self.question if self.is_descriptive else " ".join(self.relation)
        text, title = gist(excerpt, focus, max_characters), excerpt.source.title
        names_it = contains(
            text, entity_gate.unqualified(title if self.is_descriptive else self.subject)
        )
        return text if names_it or not title else f"{title}. {text}"


def may_rival(excerpt: Excerpt, answered: Sequence[Excerpt]) -> bool:
    """Once there is an answer, only another version of that page, or a dated one, may rival it."""
    return all(
        (excerpt.source.uri, excerpt.digest) != (other.source.uri, other.digest)
        and (
            excerpt.source.published
            or entity_gate.unqualified(excerpt.source.title)
            == entity_gate.unqualified(other.source.title)
        )
        for other in answered
    )
