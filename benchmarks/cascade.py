"""Two harder forms of the cascade suite. They alter search results, and write no new corpus.

python -m benchmarks.cascade late CASCADE_FOLDER [any flag of `treeseeker eval`]
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dotenv import load_dotenv
from langchain_core.runnables import RunnableConfig

from treeseeker.cli.eval import score
from treeseeker.cli.parser import parser
from treeseeker.errors import SettingsError, TreeSeekerError
from treeseeker.evaluation.suites import Question, Suite, load_suite
from treeseeker.text.words import contains
from treeseeker.tools.collection import ScanRequest, ScanResult
from treeseeker.tools.document import Document, Found
from treeseeker.tools.reading import read_text
from treeseeker.tools.toolbox import Toolbox

WRONG_DATE, TRUE_DATE, WITNESS_DATE = "2025-06-01", "2019-04-01", "2017-10-01"
_WITNESS = "-witness"
_FIELDS = {"stale", "correction", "wrong_bridge", "triples"}


def id_of(document: Document) -> str | None:
    return document.metadata.get("id")


def witness_id(question: Question) -> str:
    return f"{question.correction}{_WITNESS}"


class _Altered(Toolbox):
    """The shared tools, as one question sees them."""

    def __init__(self, question: Question, tools: Toolbox) -> None:
        vars(self).update(vars(tools))
        self.question = question


class Late(_Altered):
    """The correction cannot be found until a query has named the wrong bridge."""

    is_revealed = False

    async def search(self, query: str, limit: int, config: RunnableConfig | None = None) -> Found:
        self.is_revealed |= contains(query, self.question.wrong_bridge)
        hidden = None if self.is_revealed else self.question.correction
        found = await super().search(query, limit + 1, config)
        return replace(found, documents=[d for d in found.documents if id_of(d) != hidden][:limit])

    async def scan(self, request: ScanRequest) -> ScanResult:
        self.is_revealed |= contains(request.pattern, self.question.wrong_bridge)
        hidden = None if self.is_revealed else self.question.correction
        return await super().scan(replace(request, admits=lambda d: id_of(d) != hidden))


class NewerWrong(_Altered):
    """The wrong page is the newest. The true page and a second source, both older, agree."""

    async def search(self, query: str, limit: int, config: RunnableConfig | None = None) -> Found:
        found = await super().search(query, limit, config)
        documents = [self._redated(document) for document in found.documents]
        ids = [id_of(document) for document in documents]
        if self.question.correction in ids:
            # Below both versions of the page, so that it never crowds the wrong one out.
            versions = (self.question.stale, self.question.correction)
            place = max(place for place, id in enumerate(ids, 1) if id in versions)
            documents.insert(place, self._witness(documents[ids.index(self.question.correction)]))
        return replace(found, documents=documents[:limit])

    async def open(self, uri: str) -> Document:
        if uri.endswith(_WITNESS):
            return self._witness(await super().open(uri.removesuffix(_WITNESS)))
        return self._redated(await super().open(uri))

    def _redated(self, document: Document) -> Document:
        dates = {self.question.stale: WRONG_DATE, self.question.correction: TRUE_DATE}
        published = dates.get(id_of(document), document.published)
        return document.model_copy(update={"published": published})

    def _witness(self, true_page: Document) -> Document:
        """In words of its own, since a copy of the true page would not be independent."""
        _, relation, bridge = self.question.triples[0]
        witness = read_text(
            f"The {relation} of {true_page.title} is {bridge}.",
            uri=true_page.uri + _WITNESS,
            title=true_page.title,
            kind="file",
            published=WITNESS_DATE,
        )
        witness.metadata = {"id": witness_id(self.question)}
        return witness


FORMS = {"late": Late, "newer-wrong": NewerWrong}


def in_form(suite: Suite, form: str) -> Suite:
    """Under a name of its own, so that its results are saved apart."""
    if any(_FIELDS - set(question.model_extra or {}) for question in suite.questions):
        raise SettingsError(f"suite: every question needs {', '.join(sorted(_FIELDS))}")
    questions = suite.questions
    if form == "newer-wrong":
        questions = [
            q.model_copy(update={"supporting": [*q.supporting, witness_id(q)]}) for q in questions
        ]
    return replace(suite, name=f"{suite.name}-{form}", questions=questions)


def main(argv: Sequence[str]) -> int:
    if not argv or argv[0] not in FORMS:
        raise SettingsError(f"the first argument is the form: {' or '.join(FORMS)}")
    form, arguments = argv[0], parser().parse_args(["eval", *argv[1:]])
    suite = in_form(load_suite(Path(arguments.suite)), form)
    return score(suite, arguments, lambda question, tools: {"tools": FORMS[form](question, tools)})


if __name__ == "__main__":
    load_dotenv(".env")
    try:
        sys.exit(main(sys.argv[1:]))
    except TreeSeekerError as error:
        sys.exit(str(error))
