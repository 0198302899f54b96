"""A copy of a checked Word draft, with a comment on each doubtful sentence."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from pathlib import Path

from docx.text.paragraph import Paragraph

from treeseeker.report import draft, links, phrases
from treeseeker.report.draft import DraftSpan
from treeseeker.report.schema import ResultData, Verdict
from treeseeker.report.word.anchors import Anchors, is_in_note
from treeseeker.report.word.sentences import Sentence, matched, sentences_of
from treeseeker.report.word.writing import remarks, saved, write, write_source
from treeseeker.state.run import Run
from treeseeker.tools.reading.limits import MAX_FILE_BYTES, UnreadableError, check_size
from treeseeker.tools.reading.office.word import WordFile
from treeseeker.tools.reading.reports import GENERATOR

_QUOTES_IN_A_COMMENT = 4
_NO_EVIDENCE = "Nothing was found for or against it."


def commented(path: Path, result: ResultData, run: Run, warn: Callable[[str], None]) -> bytes:
    """Raises `UnreadableError` where the draft is gone, damaged or another text altogether."""
    file, present = _opened(path)
    found = matched(run.job.sentences, present)
    if not found:
        raise UnreadableError("none of its checked sentences is left")
    spans = {number: DraftSpan(text) for number, text in enumerate(run.job.sentences)}
    values: dict[int, list[str]] = {}
    for claim, verdict in zip(run.job.claims, result.verdicts, strict=True):
        spans[claim.sentence].verdicts.append(verdict)
        if _is_doubtful(result, verdict):
            values.setdefault(claim.sentence, []).append(claim.value)

    anchors, lost = Anchors(file), []
    places = links.short_places(item.source.uri for item in result.evidence)

    def comment(sentence: Sentence, doubted: list[str]) -> Iterator[Paragraph] | None:
        if not (runs := anchors.around(sentence, doubted)):
            return None
        made = file.document.comments.add_comment(author=GENERATOR, initials="TS")
        anchors.mark(*runs, made.comment_id)
        return chain(made.paragraphs, iter(made.add_paragraph, None))

    for number, doubted in values.items():
        if number in found and (lines := comment(found[number], doubted)):
            if is_in_note(found[number]):
                write(next(lines), f"In this note: “{spans[number].text}”", italic=True)
            _explain(lines, result, spans[number], places)
        else:
            lost.append(spans[number])

    notice = _changes(len(present) - len(found), len(spans) - len(found), result.run_id)
    if notice:
        warn(notice)
    if notice or lost:
        lines = next(filter(None, (comment(sentence, []) for sentence in present)), None)
        if lines is None:
            raise UnreadableError("it has no text that could take a comment")
        write(next(lines), notice or "Some comments could not be put in their place.", bold=True)
        for span in lost:
            write(next(lines), f"Not found here: “{span.text}”", italic=True)
            _explain(lines, result, span, places)
    return saved(file.document)


def _opened(path: Path) -> tuple[WordFile, list[Sentence]]:
    try:
        if not path.is_file():
            raise UnreadableError("it is gone")
        check_size(path.stat().st_size, MAX_FILE_BYTES)
        file = WordFile(path.read_bytes())
        return file, sentences_of(file)
    except UnreadableError:
        raise
    except OSError as error:
        raise UnreadableError(error.strerror or "it cannot be read") from error
    except Exception as error:  # The libraries raise many kinds for a damaged file.
        raise UnreadableError("it is damaged") from error


def _is_doubtful(result: ResultData, verdict: Verdict) -> bool:
    if verdict.verdict == "supported":
        return any(item.assumption for item in result.cited(verdict.evidence))
    return draft.kind(verdict) != "not_checkable"


def _changes(new: int, gone: int, run_id: str) -> str:
    if not (new or gone):
        return ""
    unchecked = f" Not checked: {phrases.counted(new, 'new or reworded sentence')}." * bool(new)
    return f"The draft has changed since run {run_id} checked it.{unchecked}"


def _explain(
    lines: Iterator[Paragraph], result: ResultData, span: DraftSpan, places: Mapping[str, str]
) -> None:
    """The verdict, the quotes and their sources, for each doubtful claim of a sentence."""
    for verdict in (found for found in span.gravest_first if _is_doubtful(result, found)):
        name = "likely" if verdict.verdict == "supported" else phrases.spoken(draft.kind(verdict))
        write(first := next(lines), f"{name.capitalize()}.", bold=True)
        if verdict.claim not in ("", span.text):
            write(first, f"Claim: {verdict.claim}")
        if verdict.correction:
            write(line := next(lines), "The sources say:")
            write(line, verdict.correction, bold=True)
        if note := verdict.note or _NO_EVIDENCE * (verdict.verdict == "no_evidence"):
            write(next(lines), note)
        cited = result.cited(draft.against(result, [verdict]) + verdict.evidence)
        # Each side of a dispute must be heard, however many quotes the first one has.
        sides = {item.statement: item for item in reversed(cited)}
        cited.sort(key=lambda item: sides[item.statement] is not item)
        for item in cited[:_QUOTES_IN_A_COMMENT]:
            write(line := next(lines), f"“{item.quote}”", italic=True)
            write_source(line, item, places)
            for remark in remarks(item):
                write(next(lines), remark)
        if more := len(cited[_QUOTES_IN_A_COMMENT:]):
            write(next(lines), f"Run {result.run_id} has {phrases.counted(more, 'more quote')}.")
