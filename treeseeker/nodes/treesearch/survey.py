"""Note what the user's documents are like, so that the model can choose tools that suit them."""

import re
from collections.abc import Sequence

from treeseeker.errors import ReadError
from treeseeker.nodes.deps import Deps
from treeseeker.state.blocklist import is_blocked
from treeseeker.state.jobs import ListedFile
from treeseeker.state.run import Collection, Run
from treeseeker.text.words import clip, coverage, most_relevant
from treeseeker.tools.actions.query import table_in_words

_FEW_DOCUMENTS = 30
_MAX_TABLES = 5
_SHARE_OF_QUESTION = 0.3
_LONG_TABLE = 20
_SAMPLE_CHARACTERS = 450


async def survey(run: Run, deps: Deps) -> Run:
    if deps.tools.has_documents:
        overview = await deps.tools.documents.overview()
        count = sum(overview.documents.values())
        # Among many documents, a short table is read as well as it is queried.
        tables = [
            table_in_words(table)
            for table in await deps.tools.tables()
            if count <= _FEW_DOCUMENTS or table.row_count >= _LONG_TABLE
        ]
        if len(tables) > _MAX_TABLES:
            tables = [text for text in tables if coverage(run.question, text) >= _SHARE_OF_QUESTION]
        best = most_relevant(run.question, tables, str, _MAX_TABLES)
        run.collection = Collection(documents=count, unreadable=overview.unreadable, tables=best)
    return run


async def described_documents(run: Run, deps: Deps, files: Sequence[ListedFile]) -> tuple[str, str]:
    """How many there are of each kind, and how one in the middle of them begins."""
    readable = [
        file for file in files if not file.problem and not is_blocked(file.uri, "", run.barred)
    ]
    if not readable:
        return "", ""
    overview = await deps.tools.documents.overview()
    kinds = ", ".join(f"{count} {kind}" for kind, count in overview.documents.items())
    kinds += f", {overview.characters // run.collection.documents:,} characters each on average"
    try:
        document = await deps.tools.open(readable[len(readable) // 2].uri)
    except ReadError:
        return kinds, ""
    opening = "\n".join(passage.text for passage in document.passages[:5])
    return kinds, clip(re.sub(r"\n+", " ⏎ ", opening), _SAMPLE_CHARACTERS)
