"""The live view, as it appears on an emulated terminal."""

import io
import sys
from contextlib import contextmanager, redirect_stderr

import pyte
import pytest
from rich.console import Console
from rich.progress import Progress
from tqdm import tqdm

from tests.report import samples
from tests.report.samples import child_round, events, search, start
from treeseeker.report.terminal.live import following


class Terminal(io.StringIO):
    encoding = "utf-8"

    def __init__(self, width, height):
        super().__init__()
        self.size = width, height

    def isatty(self):
        return True

    def screen(self):
        screen = pyte.Screen(*self.size)
        pyte.Stream(screen).feed(self.getvalue().replace("\n", "\r\n"))
        return screen

    def text(self):
        return "\n".join(line.rstrip() for line in self.screen().display).strip()

    def struck(self):
        rows = (row.values() for _, row in sorted(self.screen().buffer.items()))
        lines = ("".join(cell.data for cell in row if cell.strikethrough) for row in rows)
        return [line for line in lines if line]


@pytest.fixture
def watch(monkeypatch):
    @contextmanager
    def watch(width=100, height=40):
        terminal = Terminal(width, height)
        monkeypatch.setenv("COLUMNS", str(width))
        monkeypatch.setenv("LINES", str(height))
        with redirect_stderr(terminal), following() as show:
            terminal.show = lambda events: [show(event) for event in events]
            yield terminal

    for name in ("NO_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")
    return watch


def test_it_shows_goals_rated_operations_and_the_budget(watch):
    with watch() as terminal:
        terminal.show(samples.repaired().events)
    text = terminal.text()
    assert text.startswith("Run ")
    assert text.count("Run ") == 1
    assert "✓ G2 What is the birthplace of Ann Ek? → Visby" in text
    assert '    └ go deeper: search "Orla town hall" (value 3, uncertainty 2, risk 1)' in text
    assert "round 4/20" in text


def test_a_repair_strikes_out_exactly_what_it_withdraws(watch):
    with watch() as terminal:
        terminal.show(samples.repaired().events)
    assert set(terminal.struck()) == {
        "The mayor of Orla is Bo Lind.",
        'try: search "What is the birthplace of Bo Lind?"',
        "The birthplace of Bo Lind is Kalmar.",
    }


def test_no_color_leaves_the_signs_and_no_colour(watch, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with watch() as terminal:
        terminal.show(samples.repaired().events)
    cells = [cell for row in terminal.screen().buffer.values() for cell in row.values()]
    assert {cell.fg for cell in cells} == {"default"}
    assert "✗ The mayor of Orla is Bo Lind." in terminal.text()


def test_it_can_join_a_run_at_any_event(watch):
    logged = samples.repaired().events
    for first in range(len(logged) - 1):
        with watch() as terminal:
            terminal.show(logged[first:])
        assert f"Run {logged[0].run_id}" in terminal.getvalue()
        assert "G2" in terminal.getvalue()


def test_an_event_of_an_unknown_type_is_passed_over(watch):
    with watch() as terminal:
        terminal.show(events(start(), ("novel", {"goal": 7}), search("G1", "tides")))
    assert 'try: search "tides" …' in terminal.text()
    assert plain_lines(events(("novel", {"goal": 7}))) == []


def plain_lines(logged):
    with redirect_stderr(io.StringIO()) as stream, following() as show:
        for event in logged:
            show(event)
    return stream.getvalue().splitlines()


def test_a_child_run_counts_only_its_own_rounds_and_works_on_goals_never_introduced(watch):
    logged = samples.corrected().events[len(samples.repaired().events) :]
    found = {"goal": "G2", "node": "N9", "evidence": "E9", "statement": "Born in Lund."}
    with watch() as terminal:
        terminal.show(logged)
        terminal.show(events(child_round(31, 30, "G2"), search("G2", "Ek", "N4", "exploit")))
        terminal.show(events(("finding", found), search("G1", "mayor", operation="challenge")))
    text = terminal.text()
    assert "» Your correction: Ann Ek was not born in Visby." in text
    assert '● G2 from earlier work\n  └ go deeper: search "Ek"\n      + Born in Lund.' in text
    assert "○ G1 from earlier work" in text
    assert "━───────── round 2/20" in text


def test_a_refresh_tells_of_each_kind_of_change_even_if_no_goal_reopens(watch):
    changes = [("changed", "Was 7."), ("changed", "Now 9."), ("unchecked", "Timed out.")]
    logged = events(
        start(), *(("change", {"kind": k, "text": t, "uri": "file:///a/b.md"}) for k, t in changes)
    )
    with watch() as terminal:
        terminal.show(logged)
    assert "» Changed (2): b.md: Now 9.\n» Could not be checked: b.md: Timed" in terminal.text()
    assert plain_lines(logged)[1:] == [
        "Changed: Was 7. (/a/b.md)",
        "Changed: Now 9. (/a/b.md)",
        "Could not be checked: Timed out. (/a/b.md)",
    ]


def test_a_follow_up_shows_the_answer_that_it_reuses(watch):
    logged = events(
        start(),
        ("renumbered", {"old": "G0", "new": "G3"}),
        ("plan", {"goals": [{"id": "G4", "question": "Who?"}], "revision": 0}),
        ("goal_reused", {"goal": "G4", "question": "Who?", "answers": ["Ann Ek"]}),
    )
    with watch() as terminal:
        terminal.show(logged)
    assert "✓ G4 Who? → Ann Ek\n  └ reuse: already known\n" in terminal.text()
    assert "G3" not in terminal.text()
    assert plain_lines(logged)[-1] == "  G4 = Ann Ek (already known)"


def test_a_step_shows_each_of_its_actions_and_a_remark_ends_it(watch):
    actions = [
        {"tool": "read", "uri": "file:///a/b%20c.md", "text": "fees", "args": {"part": "2"}},
        {"tool": "scan", "text": "^Fee", "args": {"having": ["Orla"], "limit": 0}},
    ]
    kind, decision = search("G1", "")
    logged = events(
        start(),
        ("plan", {"goals": [{"id": "G2", "question": "Who owns {G1}?"}], "revision": 0}),
        (kind, decision | {"actions": actions}),
        ("remark", {"goal": "G1", "node": "N1", "text": "will ask 90 documents"}),
    )
    with watch() as terminal:
        terminal.show(logged)
    wanted = [
        "G2 Who owns [the answer to G1]?",
        'try: read b c.md (2) for "fees"',
        "and scan the documents with /Orla/ for /^Fee/",
        "will ask 90 documents",
    ]
    for text in (terminal.text(), "\n".join(plain_lines(logged))):
        assert [line for line in wanted if f"{line}\n" not in f"{text}\n"] == []


def test_waiting_for_the_model_is_shown_until_something_else_happens(watch):
    waiting = events(start(), ("waiting", {"text": "Waiting for tiny: no reply after 30 s"}))
    with watch() as terminal:
        terminal.show(waiting[1:])
        assert "no reply after 30 s" in terminal.text()
        terminal.show(events(search("G1", "tides")))
        print(file=sys.stderr)  # It makes the next event draw the board at once.
        terminal.show(events(search("G1", "ferries")))
        assert "ferries" in terminal.text() and "no reply" not in terminal.text()
    assert plain_lines(waiting)[-1] == "Waiting for tiny: no reply after 30 s"


def test_a_claim_is_shown_as_under_check_and_findings_are_counted(watch):
    goals = [
        {"id": "G1", "question": "Orla is deep.", "kind": "claim"},
        {"id": "G2", "question": "What of ports?", "kind": "findings"},
    ]
    done = {"goal": "G2", "question": "What of ports?", "answers": list("abcdefghij")}
    logged = events(start(), ("plan", {"goals": goals, "revision": 0}), ("goal_resolved", done))
    with watch() as terminal:
        terminal.show(logged)
    assert "G1 check: Orla is deep.\n✓ G2 What of ports? → 10 findings" in terminal.text()
    assert plain_lines(logged)[-1] == "  G2 = a; b; c; d; e; f; g; h and 2 more"


@pytest.mark.parametrize(("width", "height"), [(80, 24), (50, 12)])
def test_sixty_goals_leave_the_first_line_warnings_and_current_work_in_view(watch, width, height):
    goals = [{"id": f"G{n}", "question": f"Question {n} " + "long " * 30} for n in range(1, 61)]
    with watch(width, height) as terminal:
        terminal.show(events(start(), ("warning", {"text": "A scan."})))
        terminal.show(events(("plan", {"goals": goals}), search("G41", "tides")))
        terminal.show(events(("goal_opened", {"goal": "G41", "question": "Why?"})))
    text = terminal.text()
    wanted = ["Run abc123: tiny", "900 s", "A scan.", "G41 Why?", '"tides"', "more goals", "round"]
    assert [part for part in wanted if part not in " ".join(text.split())] == []
    assert text.count("Run abc123") == 1


def test_progress_bars_get_the_screen_to_themselves_and_the_board_comes_back(watch):
    with watch() as terminal:
        terminal.show(events(start(), search("G1", "tides")))
        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            bar.add_task("Indexing")
            assert "Indexing" in terminal.text()
            assert "tides" not in terminal.text()
        print("Downloading a model.", file=sys.stderr)
        for _ in tqdm(range(3), desc="weights", disable=None):
            pass
        terminal.show(events(search("G1", "ferries")))
        assert "ferries" in terminal.text()
    text = terminal.text()
    assert [text.count(part) for part in ("Run abc", "Downloading", "100%", "tides")] == [1] * 4
    assert "Indexing" not in text


def test_an_interruption_gives_back_the_cursor(watch):
    with pytest.raises(KeyboardInterrupt), watch() as terminal:
        terminal.show(events(start()))
        assert terminal.screen().cursor.hidden
        raise KeyboardInterrupt
    assert not terminal.screen().cursor.hidden


def test_hostile_text_stays_text_in_the_live_view(watch):
    with watch(width=500, height=60) as terminal:
        terminal.show(samples.hostile_run().events)
    for lead in ("Warning: ", "G1 ", "+ ", "Your correction: ", "Removed: ", "Backtrack: "):
        assert lead + samples.HOSTILE_AS_TEXT in terminal.text()
    assert not any(code in terminal.getvalue() for code in ("\x1b[2J", "\x1b]", "\x07", "\x9b"))


def test_anything_but_a_terminal_gets_plain_lines_in_which_hostile_text_stays_text(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    lines = plain_lines(samples.hostile_run().events)
    text = "\n".join(lines)
    assert "Round 2" in lines
    for lead in ("Warning: ", "G1 ", "[E1] ", "(", "Your correction: ", "Changed: ", "G3 = "):
        assert lead + samples.HOSTILE_AS_TEXT in text
    assert "(javascript:alert(4))" in text
    assert not {"\x1b", "\x07", "\x9b"} & set(text)
