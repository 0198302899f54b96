"""Sentence spans: the units that the model points at and that become quotes.

In doubt two sentences stay joined. A quote that is too long still holds its fact, while one cut
after "St." does not.
"""

import re
from collections.abc import Iterator

Span = tuple[int, int]

MAX_SENTENCE_CHARS = 500

# These lead into a name or a term, so a capital after them proves nothing.
_LEADING = re.compile(
    "mr|mrs|ms|messrs|dr|prof|rev|fr|st|ste|mt|ft|hon|gen|col|lt|maj|capt|cpt|sgt|cmdr|adm|gov|sen"
    "|rep|pres|mme|mlle|sra|hr|vs|cf|viz|approx|ca|née|feat|esp|incl|bzw|vgl|ggf|sog|geb|gest|inkl"
    "|evtl|mio|mrd|dipl|ing|им|ул|св|проф",
    re.IGNORECASE,
)
# These may also close a sentence, so the next word decides.
_CLOSING = re.compile(
    "jr|sr|inc|ltd|co|corp|bros|etc|al|dept|univ|ave|blvd|rd|ed|eds|est|lit|usw|[a-z]|[^\\W\\d_]+"
    "(\\.[^\\W\\d_]{1,2})+",
    re.IGNORECASE,
)
_BEFORE_NUMBER = re.compile(
    "nos?|nr|vols?|pp|figs?|eqs?|ch|sec|art|abs|op|pop|fl|ver|tab|ref|rs|tel"
    "|jan|feb|mar|apr|jun|jul|aug|sept?|o[ck]t|nov|de[cz]",
    re.IGNORECASE,
)
_OPENER = re.compile(
    r"(The|This|That|These|Those|There|It|Its|He|His|She|Her|They|Their|We|In|On|At|An?|As|After"
    r"|Although|But|However|When|Der|Die|Das|Er|Sie|Es)\s"
)
_ORDINAL_NOUN = re.compile(
    r"(Januar|Jänner|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember"
    r"|Jahrhunderts?|Jh|Auflage|Platz|Bundesliga)\b"
)
_GERMAN_ARTICLE = re.compile(
    r"\b(am|im|vom|zum|zur|beim|der|die|das|des|dem|den|[sk]?eine[mnr]?) $", re.I
)

_STOP = re.compile(
    r"[。！？｡]+[”’」』）》】\"')]*"
    r"|(?<![.!?…])(?P<mark>[.!?…।؟]++)[”’“»\"')\]]*+(?:\[[^\[\]\n]{1,20}\])*+"
    r"(?=\s|(?<=[!?])[\u3040-\u9fff])"
)
_WORD_BEFORE = re.compile(r"[\w.]*$")
_NEXT = re.compile(r"\s*+[\"'“‘„«(\[¿¡]*\s?")
_ITEM = re.compile(r"\s*(?:[-*+•▪◦]|\d{1,3}[.)])\s")
_LABEL = re.compile(r"[^\n:.]{1,40}: ")
_LINE = re.compile(r"[^\n]+")
_PAUSES = (" | ", "; ", "；", ": ", ", ", "，", "、", " ")


def split_sentences(text: str) -> list[Span]:
    """The (start, end) of each sentence, table row and list item, without outer whitespace."""
    spans: list[Span] = []
    for start, end, whole in _runs(text):
        fits = whole and end - start <= MAX_SENTENCE_CHARS
        for sentence in [(start, end)] if fits else _sentences(text, start, end):
            spans.extend(_bounded(text, *sentence))
    return spans


def _runs(text: str) -> Iterator[tuple[int, int, bool]]:
    """Lines, joined where a margin broke them, and whether each is a row or a list item."""
    start = end = 0
    last, whole = "", False
    for match in _LINE.finditer(text):
        line = match[0]
        own = " | " in line or bool(_ITEM.match(line))
        if own or match.start() > end + 1 or not _continues(last, line):
            yield start, end, whole
            start, whole = match.start(), own
        last, end = line, match.end()
    yield start, end, whole


def _continues(last: str, line: str) -> bool:
    last, line = last.strip(), line.strip()
    if not last or not line or " | " in last:
        return False
    if _LABEL.match(line) and (_LABEL.match(last) or not line[0].islower()):
        return False
    return line[0].islower() or (len(last) >= 50 and not _ITEM.match(last))


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    for stop in _STOP.finditer(text, start, end):
        if _ends_sentence(text, start, stop):
            yield start, stop.end()
            start = stop.end()
    yield start, end


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    if not stop["mark"]:
        # A Japanese quotation or a Chinese title runs on into its sentence: 「行く。」と言った。
        runs_on = text.startswith(("と", "って", "，", "、"), stop.end())
        return not (stop[0].endswith("》") or (runs_on and stop[0][-1] not in "。！？"))
    after = text[stop.end() : stop.end() + 40]
    gap = _NEXT.match(after)
    following = after[gap.end() :] if gap else after
    if following[:1].islower() or following.startswith((",", ";", ":", ")")):
        return False
    if stop["mark"] != ".":
        return not after.lstrip().startswith("(")
    before = text[max(start, stop.start() - 30) : stop.start()]
    found = _WORD_BEFORE.search(before)
    word = found[0] if found else ""
    if word.isdigit():
        lead = before.removesuffix(word)
        ordinal = not lead.strip() or _ORDINAL_NOUN.match(following) or _GERMAN_ARTICLE.search(lead)
        return not (len(word) <= 3 and ordinal)
    if _LEADING.fullmatch(word) or word in ("e.g", "i.e", "v"):
        return False
    if _CLOSING.fullmatch(word) or (len(word) == 1 and word.isalpha() and word < "\u3040"):
        return bool(_OPENER.match(following))
    return not (following[:1].isdigit() and _BEFORE_NUMBER.fullmatch(word))


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    """The span without outer whitespace, cut at its strongest pauses if it is too long."""
    while end > start and text[end - 1].isspace():
        end -= 1
    while start < end:
        if text[start].isspace():
            start += 1
            continue
        cut = end if end - start <= MAX_SENTENCE_CHARS else _pause(text, start)
        yield start, start + len(text[start:cut].rstrip())
        start = cut


def _pause(text: str, start: int) -> int:
    limit = start + MAX_SENTENCE_CHARS
    for pause in _PAUSES:
        if (found := text.rfind(pause, start + MAX_SENTENCE_CHARS // 3, limit)) >= 0:
            return found + len(pause)
    return limit
