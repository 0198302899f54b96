import pytest

from treeseeker.tools.index import LocalIndex


@pytest.fixture
def docs(tmp_path):
    folder = tmp_path / "docs"
    folder.mkdir()
    return folder


@pytest.fixture
def collection(docs, tmp_path):
    """An index of the folder, after the given files are written to it."""

    def build(files):
        for name, content in files.items():
            (docs / name).write_bytes(content.encode() if isinstance(content, str) else content)
        index = LocalIndex([docs], tmp_path / "home")
        index.update()
        return index

    return build
