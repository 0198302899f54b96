"""Follows a run on stderr: redrawn in place on a terminal, and as plain lines anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stderr
from threading import RLock
from typing import Any, TextIO, cast

from rich.console import Console, ConsoleOptions, RenderResult
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from treeseeker.report import progress
from treeseeker.report.board import Board
from treeseeker.report.plain import one_line
from treeseeker.report.terminal import frame
from treeseeker.state.run import Event

_PINNED_WARNINGS = 2


@contextmanager
def following() -> Iterator[Callable[[Event], None]]:
    """Gives the listener for a run's events."""
    console = Console(file=sys.stderr)
    can_draw = console.is_interactive and console.encoding.startswith("utf")
    if not (sys.stderr.isatty() and can_draw):
        yield _print_lines
        return
    with closing(LiveView(console)) as view, redirect_stderr(cast(TextIO, _Shared(view))):
        yield view.show


def _print_lines(event: Event) -> None:
    for line in progress.lines(event):
        print(line, file=sys.stderr, flush=True)


class LiveView:
    """The first line and warnings are printed for good, and the board is redrawn below them."""

    def __init__(self, console: Console) -> None:
        self.console = console
        self._board = Board()
        self._first_line: Text | None = None
        self._warnings: list[Text] = []
        self._lines_above = 0
        self._has_scrolled = False
        self._live: Live | None = None
        self._spinner: Spinner | None = Spinner("dots", style="cyan")
        self._usage_at = time.monotonic()
        # Rich draws from a thread that holds a lock of its own. It takes `_state` after that one,
        # so nothing may call Rich while holding `_state`.
        self._state, self._screen = RLock(), RLock()

    def show(self, event: Event) -> None:
        with self._screen:
            if event.type == "start" or self._first_line is None:
                self._first_line = Text(progress.first_line(event), "dim")
                self._first_line.stylize("not dim bold", 0, len(f"Run {event.run_id}"))
                self._keep(self._first_line)
            if event.type == "warning":
                warning = Text.assemble(("Warning: ", "yellow"), one_line(event.data["text"]))
                self._keep(warning)
                self._warnings.append(warning)
            with self._state:
                self._board.apply(event)
                if event.type in ("start", "round", "stop"):
                    self._usage_at = time.monotonic()
            if self._live is None:
                self._live = Live(
                    self,
                    console=self.console,
                    transient=True,
                    refresh_per_second=5,
                    redirect_stdout=False,
                    redirect_stderr=False,
                )
                self._live.start(refresh=True)

    def make_way(self, text: str) -> int:
        """Write for someone else, such as a progress bar. The next event brings the board back."""
        with self._screen:
            if text:
                self._hide()
            self._lines_above += text.count("\n")
            return self.console.file.write(text)

    def close(self) -> None:
        """Leave the board on the screen as it ended."""
        with self._screen:
            self._hide()
            self._spinner, self._board.waiting = None, ""
            if self._board.cards or self._board.notices:
                self.console.print(self)

    def _hide(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _keep(self, line: Text) -> None:
        self._lines_above += len(line.wrap(self.console, self.console.width))
        self.console.print(line)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        with self._state:
            # The last row is the cursor's, without which the top one would scroll out of reach.
            lines = self._lines(options.max_width, max(1, console.height - 1))
        yield Text("\n", no_wrap=True, overflow="ellipsis").join(lines)

    def _lines(self, width: int, height: int) -> list[Text]:
        board, now = self._board, time.monotonic()
        running = now - self._usage_at if self._spinner else 0
        budget = frame.budget_line(board, board.usage.seconds + running)
        if self._spinner:
            budget = Text.assemble(cast(Text, self._spinner.render(now)), " ", budget)
        waiting = [Text(one_line(board.waiting), "yellow")] if board.waiting else []
        foot = [Text(), *frame.news_lines(board), *waiting, budget]

        def under(head: list[Text]) -> list[Text]:
            goals = frame.goal_lines(board, width, max(1, height - len(head) - len(foot) - 1))
            return [*head, *([Text(), *goals] if goals else []), *foot]

        if not self._has_scrolled:
            lines = under([])
            if self._lines_above + len(lines) <= height:
                return lines
            self._has_scrolled = True
        lines = under(self._pinned(width))
        return (lines if len(lines) <= height else [line for line in lines if line])[:height]

    def _pinned(self, width: int) -> list[Text]:
        """What the board has pushed off the top of the screen."""
        first = list(self._first_line.wrap(self.console, width)) if self._first_line else []
        earlier = len(self._warnings) - _PINNED_WARNINGS
        more = [Text(f"… and {earlier} more above", "yellow")] if earlier > 0 else []
        return [*first, *self._warnings[-_PINNED_WARNINGS:], *more]


class _Shared:
    """Stands in for stderr, since two things that redraw in place would garble each other."""

    def __init__(self, view: LiveView) -> None:
        self.write = view.make_way
        self._stream = view.console.file

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
