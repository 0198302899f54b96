"""The index on disk, and a manifest of what it holds. The caller holds the folder's lock."""

import hashlib
import shutil
import zlib
from importlib import metadata
from pathlib import Path
from typing import Self

import tantivy
from pydantic import BaseModel

from treeseeker.tools.index import derived
from treeseeker.tools.index.entries import SCHEMA, analyzers
from treeseeker.tools.index.stored import SOURCES
from treeseeker.tools.reading import READER_VERSION

INDEX_VERSION = 3
"""Raise it with any change to the schema, the manifest or the way text becomes terms."""


class IndexedFile(BaseModel):
    stamp: str | None = None
    """None while the file's entries are being replaced, so that a killed update is redone."""
    passages: int = 0
    documents: int = 0
    characters: int = 0
    warnings: list[str] = []


class Manifest(BaseModel):
    version: str
    files: dict[int, IndexedFile] = {}
    checksums: dict[str, int] = {}


class IndexStore:
    def __init__(self, folder: Path, manifest: Manifest, index: tantivy.Index) -> None:
        self._folder = folder
        self._manifest = manifest
        self.files = manifest.files
        self.index = index
        self.was_outdated = False
        """It takes the place of an index that another release built."""
        for name, analyzer in analyzers().items():
            index.register_tokenizer(name, analyzer)
        index.config_reader("manual")

    @classmethod
    def open(cls, folder: Path) -> Self:
        """The store in `folder`, or an empty one if that is missing, damaged or outdated."""
        version = f"{INDEX_VERSION}, reader {READER_VERSION}, tantivy {metadata.version('tantivy')}"
        is_outdated = False
        try:
            manifest = Manifest.model_validate_json((folder / "manifest.json").read_bytes())
            is_outdated = manifest.version != version
            if not is_outdated and _undamaged(folder, manifest.checksums):
                store = cls(folder, manifest, tantivy.Index.open(str(folder)))
                if store._agrees_with_manifest():
                    return store
        except (OSError, ValueError):
            pass  # It is all derived from the user's files, so nothing is lost.
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir()
        store = cls(folder, Manifest(version=version), tantivy.Index(SCHEMA, str(folder)))
        store.was_outdated = is_outdated
        return store

    def snapshot(self) -> tantivy.Searcher:
        """What is committed now. Later updates, by any process, do not change it."""
        self.index.reload()
        return self.index.searcher()

    def contents(self) -> str:
        """A digest that changes whenever the indexed text does."""
        held = sorted((key, file.stamp) for key, file in self.files.items() if file.passages)
        return hashlib.sha256(repr(held).encode()).hexdigest()

    def save(self) -> None:
        draft = self._folder / "manifest.draft"
        draft.write_text(self._manifest.model_dump_json(), encoding="utf-8")
        draft.replace(self._folder / "manifest.json")

    def seal(self) -> None:
        """Save, with checksums. Only for when no writer is at work on the segments."""
        known = self._manifest.checksums
        self._manifest.checksums = {
            path.name: known.get(path.name) or _checksum(path) for path in _segments(self._folder)
        }
        self.save()

    def _agrees_with_manifest(self) -> bool:
        files = self.files.values()
        interrupted = any(file.stamp is None for file in files)
        return self.index.schema == SCHEMA and (
            interrupted or self.snapshot().num_docs == sum(file.passages for file in files)
        )


def _segments(folder: Path) -> list[Path]:
    others = (".", "meta", "manif", SOURCES, derived.FOLDER)
    return [path for path in folder.iterdir() if not path.name.startswith(others)]


def _undamaged(folder: Path, checksums: dict[str, int]) -> bool:
    """tantivy notices a missing file when it opens, but changed bytes only when it trips."""
    return all(
        _checksum(path) == checksums[path.name]
        for path in _segments(folder)
        if path.name in checksums
    )


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
