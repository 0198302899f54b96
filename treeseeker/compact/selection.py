"""Which passages a small model is shown: it reads slowly, and finds a value in almost any."""

from collections.abc import Sequence

from treeseeker.state.steps import Excerpt
from treeseeker.text.names import named_in, unqualified
from treeseeker.text.words import contains, coverage, same_words, terms, within
from treeseeker.tools.passage_ranking import gist

UNRELATED, MENTIONED, NEAR_TITLE, TITLED, EXACT = range(5)


def aboutness(excerpt: Excerpt, question: str, subject: str) -> int:
    title, name = excerpt.source.title, unqualified(subject)
    text, bare = f"{title} {excerpt.heading or ''} {excerpt.text}", unqualified(title)
    if not name:
        return int(coverage(question, text) >= 0.5)
    if bare != title and contains(question, title):
        return EXACT
    if same_words(bare, name) or (contains(question, bare) and contains(bare, name)):
        return TITLED
    return NEAR_TITLE if within(bare, name) else int(coverage(name, text) > 0.7)


def can_test(excerpt: Excerpt, question: str, subject: str) -> bool:
    """A stray reading would raise a false conflict, so a mere mention will not do."""
    rank, name = aboutness(excerpt, question, subject), unqualified(subject)
    if rank >= TITLED or name != subject:
        return rank >= TITLED + (name != subject)
    title = unqualified(excerpt.source.title)
    if named_in(title) == [title] and excerpt.text.startswith(title) and rank < NEAR_TITLE:
        return False  # It introduces something else.
    wanted = terms(question) - terms(subject)
    naming = (terms(text) for text in excerpt.shown if contains(text, name))
    return any(len(wanted & own) >= 0.75 * len(wanted) for own in naming)


def turns(
    excerpts: Sequence[Excerpt], question: str, subject: str, most: int
) -> list[list[Excerpt]]:
    """The passages for a first call and for a second. Of a page's versions, only one is taken."""
    ranked = [(rank, e) for e in excerpts if (rank := aboutness(e, question, subject))]
    ranked.sort(key=lambda pair: -pair[0])
    pages = [
        e for _, e in ranked if not any(is_version(e, o) for o in excerpts[: excerpts.index(e)])
    ]
    if most > 2 and pages:  # The whole question may need the page that the first one names.
        named = [e for e in excerpts if contains(pages[0].text, unqualified(e.source.title))]
        others = [e for e in [*named, *pages, *excerpts] if not is_version(e, pages[0])]
        pages = list({e.text: e for e in [pages[0], *others]}.values())
    elif ranked and ranked[0][0] >= TITLED:
        most = 1
    return [turn for turn in (pages[:most], pages[most : most + 2]) if turn]


def is_version(a: Excerpt, b: Excerpt) -> bool:
    return a.source.uri != b.source.uri and same_words(a.source.title, b.source.title)


def shown(excerpt: Excerpt, question: str, characters: int) -> str:
    text, title = gist(excerpt, question, characters), excerpt.source.title
    return text if contains(text, unqualified(title)) or not title else f"{title}. {text}"
