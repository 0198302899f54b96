"""Links that open a source at the very passage, made only for addresses that are safe to click."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from urllib.parse import quote, urlsplit

from treeseeker.report import phrases
from treeseeker.state.facts import Source

_WORDS_AT_EACH_END = 5


def passage_link(source: Source, text: str) -> str | None:
    """A PDF opens at its page, and anything else at a text fragment."""
    try:
        parts = urlsplit(source.uri)
    except ValueError:
        return None
    is_web = parts.scheme in ("http", "https") and bool(parts.netloc)
    # Only the user's own files: a page or a retriever must not point into their disk.
    is_file = parts.scheme == "file" and source.kind == "file" and not parts.netloc
    if source.kind == "user" or not (is_web or is_file):
        return None
    if source.page:
        return parts._replace(fragment=f"page={source.page}").geturl()
    anchor = parts.fragment.partition(":~:")[0]
    return parts._replace(fragment=anchor + _directive(text)).geturl()


def short_place(uri: str) -> str:
    """The site or the file's name."""
    if uri.startswith("file:"):
        return PurePath(phrases.place(uri)).name
    try:
        parts = urlsplit(uri)
    except ValueError:
        return uri
    is_web = parts.scheme in ("http", "https")
    return parts.hostname.removeprefix("www.") if is_web and parts.hostname else uri


def short_places(uris: Iterable[str]) -> dict[str, str]:
    """Files of one name each get the shortest end of their path that tells them apart."""
    names = {uri: short_place(uri) for uri in uris}
    paths = {uri: PurePath(phrases.place(uri)).parts for uri in names if uri.startswith("file:")}
    endings = Counter(parts[n:] for parts in set(paths.values()) for n in range(len(parts)))
    for uri, parts in paths.items():
        own = (parts[n:] for n in reversed(range(len(parts))) if endings[parts[n:]] == 1)
        names[uri] = str(PurePath(*next(own, parts)))
    return names


def origin(source: Source, places: Mapping[str, str]) -> str:
    """A source in a few words. Files that share a name may well share a title too."""
    place = places.get(source.uri) or short_place(source.uri)
    if place != short_place(source.uri):
        source = source.model_copy(update={"title": place})
    return phrases.label(source) or place


def _directive(text: str) -> str:
    """A long quote goes by its two ends, since one term cannot match across blocks."""
    lines = [line.split() for line in text.splitlines() if line.strip()]
    if not lines:
        return ""
    is_short = len(lines) == 1 and len(lines[0]) <= 2 * _WORDS_AT_EACH_END
    ends = lines if is_short else [lines[0][:_WORDS_AT_EACH_END], lines[-1][-_WORDS_AT_EACH_END:]]
    terms = (quote(" ".join(words), safe="", errors="replace") for words in ends)
    return ":~:text=" + ",".join(terms).replace("-", "%2D")
