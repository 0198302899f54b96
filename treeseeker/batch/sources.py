"""What a row may search: the sources that all rows share, or its own document alone."""

import asyncio
import hashlib
import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from treeseeker.batch.questions import RowQuestion
from treeseeker.errors import ReadError, SettingsError
from treeseeker.graph.resources import Resources
from treeseeker.settings import Settings
from treeseeker.tools.toolbox import Toolbox


class UnreadableDocumentError(ReadError):
    """A row's file gave no text. The message is the cause alone."""


@dataclass(kw_only=True)
class Prepared(Resources):
    """Its index is up to date, so a run that starts does not look through the files again."""

    toolbox: Toolbox
    warnings: list[str]

    @classmethod
    async def of(cls, shared: Resources, settings: Settings, toolbox: Toolbox) -> "Prepared":
        warnings = await toolbox.prepare()
        return cls(
            settings, shared.model, overrides=shared.overrides, toolbox=toolbox, warnings=warnings
        )

    async def tools(self) -> Toolbox:
        return self.toolbox

    async def prepare(self) -> list[str]:
        return list(self.warnings)


@contextmanager
def scratch_folder(home: Path, output: Path) -> Iterator[Path]:
    """For the rows' indexes. It goes by the output, so the next start clears what a kill left."""
    folder = home / "batch" / hashlib.sha256(bytes(output.resolve())).hexdigest()[:16]
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@asynccontextmanager
async def sources_of(
    inquiry: RowQuestion, shared: Resources, scratch: Path
) -> AsyncIterator[Resources]:
    """A document gets an index of its own, so no tool can reach another file.

    The run stores that file as its `docs`, which confines a later correction or refresh too.
    """
    if inquiry.document is None:
        yield shared
        return
    settings = shared.settings.model_copy(update={"docs": [inquiry.document]})
    home = scratch / inquiry.key[:16]
    toolbox = await asyncio.to_thread(Toolbox, settings.model_copy(update={"home": home}))
    try:
        async with aclosing(toolbox):
            yield await _readable(shared, settings, toolbox)
    finally:
        await asyncio.to_thread(shutil.rmtree, home, ignore_errors=True)


async def _readable(shared: Resources, settings: Settings, toolbox: Toolbox) -> Prepared:
    try:
        return await Prepared.of(shared, settings, toolbox)
    except SettingsError:
        # Where the fault is the index's, as on a full disk, listing the files raises it again.
        for file in await toolbox.files(1):
            if file.problem:
                raise UnreadableDocumentError(file.problem) from None
        raise
