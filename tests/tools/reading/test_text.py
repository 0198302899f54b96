import pytest

from treeseeker.tools.reading import read_text
from treeseeker.tools.reading.drafts import whole_text

NOTE = "The café in Zürich opened in 1998.\n\nIt cost £4.2 million – “a bargain”."


def passages(text):
    return read_text(text, uri="https://example.org/a", title="A", kind="retriever").passages


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_note_saved_on_windows_reads_like_a_clean_one(read, encoding):
    clean, saved = read("a.txt", NOTE), read("A.TXT", NOTE.replace("\n", "\r\n").encode(encoding))
    assert [passage.text for passage in saved.passages] == [NOTE]
    assert (saved.digest, saved.published) == (clean.digest, None)


def test_text_that_fits_stays_one_verbatim_passage():
    text = "1. A *starred*  line\nand <another>.\n\n\nThe end."
    assert [passage.text for passage in passages(text)] == [text]


def test_a_long_paragraph_is_cut_between_sentences_and_loses_nothing():
    text = " ".join(f"Sentence number {number} says little." for number in range(300))
    found = [passage.text for passage in passages(text)]
    assert " ".join(found) == text
    assert all(300 <= len(part) <= 900 and part.endswith("little.") for part in found)


def test_passages_keep_to_their_section():
    found = passages("# Life\n\nBorn in Oslo.\n\n## Work\n\n- Wrote plays\n- Sang")
    assert [(passage.heading, passage.text) for passage in found] == [
        ("Life", "Life\n\nBorn in Oslo."),
        ("Work", "Work\n\n- Wrote plays\n- Sang"),
    ]


def test_markdown_links_leave_the_text_and_become_links():
    text = "See [Mars](/wiki/Mars_(planet)), 10<sup>6</sup> km away since 1998[3](#note)."
    document = read_text(text, uri="https://example.org/a", title="", kind="web")
    assert document.passages[0].text == "See Mars, 10^6 km away since 1998[3]."
    assert [link.url for link in document.links] == ["https://example.org/wiki/Mars_(planet)"]


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'Mars: a history'\ndate: 2024-03-19\n---",
        "---\nTitle: Mars: a history\nDate: 19 March 2024\n---",
        '+++\ntitle = "Mars: a history"\ndate = 2024-03-19\n+++',
    ],
)
def test_front_matter_gives_title_and_date(read, front):
    document = read("a.md", f"{front}\nIt is red.")
    assert (document.title, document.published) == ("Mars: a history", "2024-03-19")
    assert document.passages[0].text.lower().startswith("title: mars: a history\n\ndate: ")


def test_a_note_that_is_only_front_matter_is_its_fields(lines):
    note = "---\nalso known as: [Tern, Gull]\nberth:\n  fee: 1.50\n---\n"
    assert lines("a.md", note) == ["also known as: Tern; Gull", "berth.fee: 1.50"]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("It is ~~30~~ <del>32</del> 35.", "It is 35."),
        ("It is 35. %%Or 30?%%<!-- 32 -->", "It is 35."),
        ("Use `a ~~b~~ c`, ~5 or ~6.", "Use `a ~~b~~ c`, ~5 or ~6."),
        ("See [[2024 visit|the notes]].", "See the notes."),
        ("- [ ] Paid", "- [not ticked] Paid"),
        ("[^1]: Disputed.\n\n[home]: https://example.org/", "[^1]: Disputed."),
    ],
)
def test_markdown_gives_what_stands(lines, source, text):
    assert lines("a.md", source) == [text]


@pytest.mark.parametrize("depth", [12, 80])
def test_text_after_a_deep_list_is_read_and_checked(read, tmp_path, depth):
    items = "".join(f"{'  ' * level}- Level {level}.\n" for level in range(depth))
    document = read("a.md", f"---\nlayout: post\n---\n{items}\nThe end.")
    draft = whole_text(tmp_path / "a.md", [document])
    assert document.passages[-1].text.endswith("The end.")
    assert (draft.count("Level"), draft[:7], draft[-8:]) == (depth, "- Level", "The end.")
