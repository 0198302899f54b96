"""The page as it reads with no script, and the parts that it is made from."""

import lxml.html
import pytest

from tests.report import samples
from tests.report.samples import CHECK, DRAFT, events, result, search, start, verdict
from treeseeker.report.draft import spans_of
from treeseeker.report.html import as_page
from treeseeker.report.links import passage_link
from treeseeker.report.replay import replay
from treeseeker.state.facts import Source
from treeseeker.state.goals import Goal


def page_of(record):
    return lxml.html.document_fromstring(as_page(record.result, record.run, record.events))


def texts(page, path):
    return [" ".join(element.text_content().split()) for element in page.xpath(path)]


def test_a_quote_is_marked_within_the_text_around_it():
    [quote] = page_of(samples.repaired()).xpath("//blockquote[contains(., 'Visby')]")
    assert quote.text_content() == samples.library().pages[-1].text
    assert quote.findtext("mark") == "The birthplace of Ann Ek is Visby."


def test_the_page_loads_nothing_and_every_mark_leads_to_a_quote():
    page = page_of(samples.repaired())
    assert not page.xpath("//*[@src] | //link")
    targets = {href[1:] for href in page.xpath("//a/@href") if href.startswith("#")}
    assert {"E1", "revised"} <= targets <= set(page.xpath("//@id"))


def test_a_tree_hangs_each_step_below_its_parent_with_its_rating():
    page = page_of(samples.repaired())
    deeper = texts(page, "//li[contains(@class, 'explore')]/ul/li/div/p[@class='move']")
    assert deeper[0] == 'go deeper: search "Orla town hall" value 3, uncertainty 2, risk 1'


def test_a_correction_outlives_the_withdrawn_step_that_found_it():
    page = page_of(samples.repaired())
    step = "//li[contains(@class, 'struck')]/div"
    assert texts(page, f"{step}/p[@class='find struck']/span") == [
        "The birthplace of Bo Lind is Kalmar."
    ]
    assert texts(page, f"{step}/p[@class='find']/span") == ["The mayor of Orla is Ann Ek."]


@pytest.mark.parametrize("first", ["repair", "stop"])
def test_a_run_that_lacks_its_early_events_still_has_whole_trees(first):
    def shape(board):
        return [
            (card.id, card.now.answers, [(s.id, s.struck is None) for s in card.steps])
            for card in board.in_order()
        ]

    record = samples.repaired()
    late = record.events[[event.type for event in record.events].index(first) :]
    assert shape(replay(record.run, late)) == shape(replay(record.run, record.events))


@pytest.mark.parametrize(
    ("opening", "name", "notices"),
    [
        ([start(), ("amendment", {"text": "No."})], "Correction", ["your correction No."]),
        (
            [start(), ("change", {"kind": "added", "text": "New.", "uri": "https://x.org/a"})],
            "Refresh",
            ["added New. x.org"],
        ),
        ([start("And when?"), ("novel", {})], "Follow-up", ["follow-up And when?"]),
        ([start()], "Next run", []),
    ],
)
def test_a_child_run_is_a_moment_of_the_replay_with_what_caused_it(opening, name, notices):
    record = samples.repaired()
    record.events += events(*opening)
    page = page_of(record)
    last = page.xpath("//option")[-1]
    assert last.get("label") == name
    assert texts(page, f"//p[@class='notice'][@data-since={last.get('value')}]") == notices


def test_a_follow_up_keeps_the_tree_of_the_earlier_question_apart_from_its_own():
    record = samples.repaired()
    goals = record.run.goals
    goals["G3"] = goals["G0"].model_copy(update={"id": "G3", "status": "open"})
    goals["G0"] = Goal(id="G0", question="And when?", status="open")
    record.events += events(
        ("goal_opened", {"goal": "G0", "question": samples.QUESTION}),
        search("G0", "where"),
        start("And when?"),
        ("renumbered", {"old": "G0", "new": "G3"}),
        ("goal_opened", {"goal": "G0", "question": "And when?"}),
        search("G0", "when"),
    )
    board = replay(record.run, record.events)
    new, *_, old = ((c.id, c.now.question, [s.deeds[0] for s in c.steps]) for c in board.in_order())
    assert old == ("G3", samples.QUESTION, ['search "where"'])
    assert new == ("G0", "And when?", ['search "when"'])
    assert board.moments[0] == "Plan"


def test_a_check_is_the_whole_draft_marked_up():
    page = lxml.html.document_fromstring(as_page(result(**CHECK)))
    [draft] = page.find_class("draft")
    assert texts(draft, "span[@class='sentence contradicted']") == ["It is 5 m deep."]
    assert texts(draft, "ins") == ["9 metres"]
    assert texts(page, "//header//span") == ["contradicted"]
    draft.find("ins").drop_tree()
    assert draft.text_content() == DRAFT


def test_a_sentence_takes_its_gravest_verdict_and_a_repeated_one_is_marked_twice():
    pair = [verdict("A b.", "supported", claim="a"), verdict("A b.", "contradicted", claim="b")]
    found = spans_of("A b. A b. End", [*pair, *pair, verdict("Absent.", "supported")])
    assert [part.text for part in found] == ["A b.", " ", "A b.", " End"]
    assert [part.verdict for part in found if part.verdicts] == ["contradicted"] * 2


@pytest.mark.parametrize(
    ("uri", "page", "quote", "fragment"),
    [
        ("https://x.org/a", None, "Up-to-date, & so", "#:~:text=Up%2Dto%2Ddate%2C%20%26%20so"),
        ("https://x.org/a#top:~:text=old", None, "New", "#top:~:text=New"),
        ("https://x.org/a", None, "First line\nlast", "#:~:text=First%20line,last"),
        ("https://x.org/a.pdf#x", 7, "Any", "#page=7"),
        ("file:///a/b.pdf", 2, "Any", "#page=2"),
    ],
)
def test_a_link_opens_at_the_passage_or_the_page(uri, page, quote, fragment):
    source = Source(kind="file" if uri.startswith("file") else "web", uri=uri, page=page)
    assert passage_link(source, quote) == uri.partition("#")[0] + fragment


@pytest.mark.parametrize(
    "uri", ["javascript:alert(1)", " JaVa\tScript://x/%0a1", "data:,x", "file:///a", "http://["]
)
def test_an_address_that_is_unsafe_or_broken_gets_no_link(uri):
    assert passage_link(Source(kind="retriever", uri=uri), "text") is None
