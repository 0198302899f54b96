import pytest

from treeseeker.nodes.retree.binding import bind
from treeseeker.nodes.retree.numbering import Line
from treeseeker.prompts.extract import ExtractedFact
from treeseeker.tools.passage_ranking import excerpt_of
from treeseeker.tools.reading import read_text

TEXT = "Orla is a port. Its mayor is Ann Ek. It has 31 berths. The ferry is Danish."


def quotes(value, *numbers, assumption=""):
    document = read_text(TEXT, uri="file:///orla", title="Orla", kind="file")
    excerpt = excerpt_of(document, document.passages[0], 0)
    said = ExtractedFact(id="N1", lines="", entity="Orla", attribute="thing", value=value)
    findings = bind(said, [Line(0, excerpt, number) for number in numbers], assumption)
    return [finding.quote.text for finding in findings]


def test_lines_in_a_row_are_one_quote_and_a_gap_makes_two():
    assert quotes("Ann Ek", 0, 1) == ["Orla is a port. Its mayor is Ann Ek."]
    assert quotes("31 berths", 0, 2) == ["It has 31 berths.", "Orla is a port."]


def test_a_pointer_that_is_a_line_off_is_mended():
    assert quotes("Ann Ek", 2) == ["Its mayor is Ann Ek."]


@pytest.mark.parametrize("value", ["Bo Lind", "Anna Ek", "13 berths", "Denmark"])
def test_a_value_that_the_passage_lacks_is_no_fact(value):
    assert quotes(value, 1, 2, 3) == []


def test_a_likely_value_is_bound_to_the_lines_that_point_to_it():
    assert quotes("Denmark", 3, assumption="Danish means of Denmark") == ["The ferry is Danish."]
