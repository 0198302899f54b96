"""The index as one update left it, with what scans and queries derive from it on first use."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import TypeAdapter
from tantivy import Searcher

from treeseeker.tools.collection.corpus import Corpus
from treeseeker.tools.index import derived
from treeseeker.tools.index.export import EXPORT_VERSION, Export, export

if TYPE_CHECKING:
    from treeseeker.tools.collection.sql.engine import Engine
    from treeseeker.tools.collection.tables.catalog import Catalog


class Snapshot:
    def __init__(self, searcher: Searcher, folder: Path, contents: str) -> None:
        self.searcher = searcher
        self.contents = contents
        """A digest of what the index holds."""
        self._folder = folder / derived.FOLDER
        # Two locks, so that a scan need not wait while a large table is read.
        self._exporting, self._listing = threading.Lock(), threading.RLock()
        self._corpus: Corpus | None = None
        self._catalog: Catalog | None = None
        self._engine: Engine | None = None

    def corpus(self) -> Corpus:
        with self._exporting:
            if self._corpus is None:
                version = f"{EXPORT_VERSION} {self.contents}"
                text = derived.recall(self._folder / "text", version)
                stored = derived.recall(self._folder / "layout", version)
                if text is not None and stored is not None:
                    exported = Export.model_validate_json(stored)
                else:
                    text, exported = export(self.searcher)
                    stored = exported.model_dump_json(exclude_defaults=True).encode()
                    derived.keep(self._folder / "text", version, text)
                    derived.keep(self._folder / "layout", version, stored)
                self._corpus = exported.corpus(text)
            return self._corpus

    def catalog(self) -> "Catalog":
        from treeseeker.tools.collection.tables.catalog import TABLES_VERSION, Catalog, Summaries

        with self._listing:
            if self._catalog is None:
                path, version = self._folder / "tables", str(TABLES_VERSION)
                adapter = TypeAdapter(Summaries)
                known = adapter.validate_json(derived.recall(path, version) or "{}")
                self._catalog = Catalog(self.corpus(), known)
                if self._catalog.summaries.keys() != known.keys():
                    derived.keep(path, version, adapter.dump_json(self._catalog.summaries))
            return self._catalog

    def engine(self) -> "Engine":
        from treeseeker.tools.collection.sql.engine import Engine

        with self._listing:
            if self._engine is None:
                self._engine = Engine(self.catalog())
            return self._engine
