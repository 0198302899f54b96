"""The index's schema: one entry for each passage, and the way back to a document."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import tantivy

from treeseeker.tools.document import Document, Passage
from treeseeker.tools.index.languages import STEMMERS, language_of, stemming
from treeseeker.tools.index.terms import analyzer, exact_analyzer, identifiers, names, prepare

_UNDATED = 9999_99_99


def stems_field(language: str) -> str:
    return f"stems_{language}"


def analyzers() -> dict[str, tantivy.TextAnalyzer]:
    stemmers = {stems_field(language): stemming(language) for language in STEMMERS}
    return {"folded": analyzer(), "exact": exact_analyzer(), **stemmers}


def _schema() -> tantivy.Schema:
    builder = (
        tantivy.SchemaBuilder()
        .add_text_field("text", tokenizer_name="folded")
        .add_text_field("title", tokenizer_name="folded", index_option="freq")
        .add_text_field("name", tokenizer_name="raw", index_option="basic")
        .add_text_field("exact", tokenizer_name="exact", index_option="basic")
        .add_text_field("identifier", tokenizer_name="raw", index_option="basic")
        .add_text_field("language", tokenizer_name="raw", index_option="basic")
        .add_integer_field("file", indexed=True)
        .add_integer_field("document", indexed=True, fast=True)
        .add_integer_field("position", indexed=True, fast=True)
        .add_integer_field("latest_day", fast=True)
        .add_bytes_field("passage", stored=True)
        # Only a document's first entry has these.
        .add_integer_field("uri", indexed=True)
        .add_integer_field("ordinal", fast=True)
        .add_bytes_field("header", stored=True)
    )
    # A field has one analyzer, so each language has a field. An entry fills at most one.
    for field in map(stems_field, STEMMERS):
        builder = builder.add_text_field(field, tokenizer_name=field, index_option="basic")
    return builder.build()


SCHEMA = _schema()


class IndexedPassage(Passage):
    position: int
    """Its place, from 0, among the passages of the document that `open` gives for its URI."""


def key_of(text: str) -> int:
    """A number for a path or URI, which may be too long for a term, or not valid Unicode."""
    digest = hashlib.blake2b(text.encode(errors="backslashreplace"), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


def having(field: str, value: int) -> tantivy.Query:
    """A filter: it adds nothing to a score."""
    return tantivy.Query.const_score_query(tantivy.Query.term_query(SCHEMA, field, value), 0)


def entries_of(document: Document, file: int, ordinal: int) -> Iterator[tantivy.Document]:
    """A document is known by its place in its file, since records may share a URI."""
    key = key_of(f"{file} {ordinal}")
    title, known_as = prepare(document.title), names(document.title)
    latest_day, language = _latest_day(document.published), language_of(document)
    for position, passage in enumerate(document.passages):
        entry = tantivy.Document()
        # The title says whom a passage means by "she" or "the company".
        heading = "" if passage.heading == document.title else passage.heading or ""
        for prepared in (title, prepare(heading), prepare(passage.text)):
            entry.add_text("text", prepared)
            entry.add_text("exact", prepared)
            for identifier in identifiers(prepared):
                entry.add_text("identifier", identifier)
        if language:
            whole = f"{document.title} {heading} {passage.text}".encode(errors="replace").decode()
            entry.add_text("language", language)
            entry.add_text(stems_field(language), unicodedata.normalize("NFKC", whole))
        entry.add_text("title", title)
        for name in known_as:
            entry.add_text("name", name)
        entry.add_integer("file", file)
        entry.add_integer("document", key)
        entry.add_integer("position", position)
        entry.add_integer("latest_day", latest_day)
        entry.add_bytes("passage", _encoded(passage.model_dump(exclude_defaults=True)))
        if position == 0:
            header = document.model_dump(exclude={"passages"}, exclude_defaults=True)
            entry.add_integer("uri", key_of(document.uri))
            entry.add_integer("ordinal", ordinal)
            entry.add_bytes("header", _encoded(header))
        yield entry


def header_of(entry: tantivy.Document) -> Document:
    """The document that starts with this entry, without its passages."""
    return Document.model_validate_json(entry["header"][0])


def passage_of(entry: tantivy.Document, position: int) -> IndexedPassage:
    return IndexedPassage(**json.loads(entry["passage"][0]), position=position)


def _encoded(fields: dict[str, Any]) -> bytes:
    # Half a surrogate pair, from a file's name or a JSON escape, must not stop the indexing.
    return json.dumps(fields, ensure_ascii=False).encode(errors="replace")


def _latest_day(published: str | None) -> int:
    """As YYYYMMDD. A document of "2024" is not known to be older than any day of that year."""
    match = re.match(r"(\d{4})(?:-(\d\d))?(?:-(\d\d))?", published or "")
    return int("".join(match.groups("99"))) if match else _UNDATED
