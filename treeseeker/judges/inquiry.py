"""What the compact reader looks for, and which passages it is shown for that."""

from collections.abc import Sequence
from dataclasses import dataclass

from treeseeker.judges import spreads, subjects
from treeseeker.judges.comparisons import asks_yes_or_no, offers_a_choice
from treeseeker.state.steps import Excerpt
from treeseeker.text.words import contains, coverage, most_relevant, same_words, terms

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
        ranks = [subjects.aboutness(e, self.question, self.subject) for e in excerpts]
        ranked = [(rank, e) for rank, e in zip(ranks, excerpts, strict=True) if rank]
        if self.is_second_opinion or asks_yes_or_no(self.question):
            ranked = [(rank, e) for rank, e in ranked if self._is_addressed_by(e, rank)]
        if len(self.relation) >= _PLAIN_TERMS:
            # So much is asked that the search's order says more than a page's title.
            ranked = [(min(rank, subjects.MENTIONED), e) for rank, e in ranked]
        elif len(self.relation) > 1:
            # A page that has all that is asked goes before the subject's own, if that has none.
            has = [(rank, e, self.relation & terms(spreads.labelled(e))) for rank, e in ranked]
            if any(rank >= subjects.MENTIONED and found == self.relation for rank, _, found in has):
                ranked = [(rank, e) for rank, e, found in has if found]
        best = max((rank for rank, _ in ranked), default=0)
        return [excerpt for rank, excerpt in ranked if rank == best][:_MAX_READS]

    def _is_addressed_by(self, excerpt: Excerpt, rank: int) -> bool:
        """Whether it is the subject's own page, or has a sentence on both subject and relation."""
        if self.is_descriptive:
            return coverage(self.question, spreads.labelled(excerpt)) >= _NEARLY_ALL
        if "(" in self.subject:  # It has namesakes, which a mention does not tell apart.
            return rank == subjects.EXACT or same_words(excerpt.source.title, self.subject)
        if rank >= subjects.TITLED:
            return True
        name, most = subjects.unqualified(self.subject), _NEARLY_ALL * len(self.relation)
        naming = (text for text in excerpt.shown if contains(text, name))
        return any(len(self.relation & terms(text)) >= most for text in naming)

    def gist(self, excerpt: Excerpt, room: int) -> str:
        """The opening sentence and the most relevant others, in their order."""
        shown = excerpt.shown
        focus = self.question if self.is_descriptive else " ".join(self.relation)
        kept: list[int] = []
        for number in [
            0,
            *most_relevant(focus, range(1, len(shown)), excerpt.sentence, len(shown)),
        ]:
            if len(shown[number]) <= room or not kept:
                kept.append(number)
                room -= len(shown[number])
        text, title = " ".join(shown[number] for number in sorted(kept)), excerpt.source.title
        names_it = contains(
            text, subjects.unqualified(title if self.is_descriptive else self.subject)
        )
        return text if names_it or not title else f"{title}. {text}"


def may_rival(excerpt: Excerpt, answered: Sequence[Excerpt]) -> bool:
    """Once there is an answer, only another version of that page, or a dated one, may rival it."""
    return all(
        (excerpt.source.uri, excerpt.digest) != (other.source.uri, other.digest)
        and (
            excerpt.source.published
            or subjects.unqualified(excerpt.source.title)
            == subjects.unqualified(other.source.title)
        )
        for other in answered
    )
