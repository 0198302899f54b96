import pytest
from hypothesis import given
from hypothesis import strategies as st

from treeseeker.text.sentences import MAX_SENTENCE_CHARS, split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["John R. Gunn (b. 1877) was a pastor.", "He died in St. Louis."],
        ["It cost 4.2 million.", "Dr. Smith paid No. 5 on Jan. 3."],
        ["J. R. R. Tolkien joined the U.S. Army, e.g. The Rifles.", "Why?", "Nobody knows!"],
        ["She moved to the U.S.", "The family followed."],
        ["J. A. Bayona met Martin Luther King Jr. in Washington, D.C. in 1963.", "He left."],
        ["It opened in 1998.", "Crowds came.[3]", "They were 12.", "Most stayed."],
        ["Am 3. Oktober kam z. B. der 2. Präsident.", "Er blieb."],
        ['He said "Stop."', "Then Yahoo! bought Airplane! (1980) from Warner Bros. Pictures."],
        ["Иван жил в г. Москва.", "Он уехал."],
    ],
)
def test_only_a_real_end_of_sentence_splits(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["地震为6.1级。", "他说：“很严重！”", "真的吗？", "是的"],
        ["彼は「行く。」と言った。", "東京は首都です。"],
    ],
)
def test_chinese_and_japanese_split_without_spaces(expected):
    assert sentences("".join(expected)) == expected


def test_a_row_or_a_list_item_is_one_sentence():
    lines = ["Year: 1993 | Plot: He wakes. It repeats.", "- One. Two.", "2. Three", "Founded: 1998"]
    assert sentences("\n".join(lines)) == lines


def test_a_line_broken_at_the_margin_is_not_a_sentence():
    wrapped = "The bridge over the river was designed in the spring by\nAda Marsh and\nher son."
    assert sentences(f"History\n{wrapped}") == ["History", wrapped]


@pytest.mark.parametrize("unit", ["word, ", "字", ".", "A. ", " ", "1. ", "a\n"])
def test_text_with_no_sentence_ends_is_still_cut_short(unit):
    text = f"x{unit * 20_000}x"
    assert max(map(len, sentences(text))) <= MAX_SENTENCE_CHARS


@given(st.text(st.sampled_from('aB3 .!?。」"[]|-:\n\r\u00a0字'), max_size=80))
def test_spans_are_ordered_stripped_and_cover_the_text(text):
    found = sentences(text)
    assert all(sentence and sentence == sentence.strip() for sentence in found)
    assert "".join("".join(found).split()) == "".join(text.split())
