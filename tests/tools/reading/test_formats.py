import io
import random
import zipfile

import pytest

from benchmarks.documents import measure
from treeseeker.errors import ReadError
from treeseeker.tools.reading import MAX_FILE_BYTES, SUFFIXES, limits, read_bytes, read_file


@pytest.mark.parametrize("suffix", sorted(SUFFIXES))
@pytest.mark.parametrize("content", [b"", b" \n", random.Random(0).randbytes(2000)], ids=len)
def test_an_empty_or_damaged_file_is_refused_in_one_line_that_names_it(read, suffix, content):
    with pytest.raises(ReadError, match=rf"\Acannot read .*bad\{suffix}: .+\Z"):
        read(f"bad{suffix}", content)


def test_a_broken_link_is_refused_by_name(tmp_path):
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nowhere")
    with pytest.raises(ReadError, match=r"gone\.txt: no such file"):
        list(read_file(tmp_path / "gone.txt", print))


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(ReadError, match="past the limit of 200 MB"):
        list(read_file(tmp_path / "big.txt", print))


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_a_small_archive_that_unpacks_past_the_limit_is_refused(read, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1_000_000)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(2_000_000))
    with pytest.raises(ReadError, match=r"unpacked size, 2\.0 MB, is past the limit"):
        read(name, file.getvalue())


def test_a_password_protected_office_file_is_called_encrypted(read):
    with pytest.raises(ReadError, match="encrypted"):
        read("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600))


def test_a_download_with_a_vague_type_is_read_by_its_suffix():
    uri = "https://example.org/towns.csv?v=2"
    document = read_bytes(b"Town,People\nOslo,709", uri=uri, media_type="text/plain", charset=None)
    assert (document.kind, document.passages[0].text) == ("web", "Town: Oslo | People: 709")


def test_a_picture_is_refused_by_its_type():
    with pytest.raises(ReadError, match="image/png"):
        read_bytes(b"\x89PNG", uri="https://example.org/a", media_type="image/png", charset=None)


def test_real_documents_give_their_content_and_little_clutter(shared_data):
    score = measure(shared_data / "documents")
    assert len(score.missed) <= score.wanted * 0.05, score.missed
    assert len(score.leaked) <= score.unwanted * 0.15, score.leaked


def test_every_troublesome_case_holds(shared_data):
    score = measure(shared_data / "cases")
    assert score.wanted
    assert (score.missed, score.leaked, score.refused) == ([], [], [])
