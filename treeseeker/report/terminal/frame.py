"""The board as lines for a terminal, cut to the room that there is."""

from collections import Counter
from collections.abc import Iterator

from rich.text import Text

from treeseeker.report import links, phrases, steps
from treeseeker.report.board import Board
from treeseeker.report.cards import GoalCard, ShownFact, ShownStep
from treeseeker.report.plain import one_line

# Each state has a sign of its own, so that none is told by colour alone.
_SIGNS = {
    "open": ("●", "cyan"),
    "reopened": ("↻", "yellow"),
    "resolved": ("✓", "green"),
    "exhausted": ("∅", "yellow"),
    "withdrawn": ("✗", "red"),
}
_STRUCK = "dim strike"
_MAX_DEPTH = 6
_GOALS_IN_FOCUS = 4
_GAUGE_CELLS = 10


def goal_lines(board: Board, width: int, room: int) -> list[Text]:
    """Where they do not all fit, the goals that were worked on last get the room."""
    cards = board.in_order()
    trees = {card.id: list(_tree(card.roots, [])) for card in cards}
    recent = sorted(cards, key=lambda card: (card.now.status == "waiting", -card.touched))
    focus = [card.id for card in recent[:_GOALS_IN_FOCUS]]
    for_trees = min(sum(len(trees[id]) for id in focus), room // 2)
    if len(cards) + for_trees > room:
        recent = recent[: max(1, room - for_trees - 1)]
    shown = dict.fromkeys((card.id for card in recent), 0)
    hidden = Counter(card.now.status for card in cards if card.id not in shown)

    left = room - len(shown) - bool(hidden)
    while left > 0 and (short := [i for i in focus if i in shown and shown[i] < len(trees[i])]):
        shown[min(short, key=shown.__getitem__)] += 1
        left -= 1
    for id in shown:
        if not shown[id] and len(trees[id]) <= left:
            shown[id], left = len(trees[id]), left - len(trees[id])

    lines = []
    for card in cards:
        if card.id in shown:
            tree = trees[card.id]
            lines += [_heading(card, width), *tree[len(tree) - shown[card.id] :]]
    if hidden:
        tally = ", ".join(f"{number} {steps.status(status)}" for status, number in hidden.items())
        lines.append(Text(f"… {phrases.counted(hidden.total(), 'more goal')}: {tally}", "dim"))
    return lines[:room]


def news_lines(board: Board) -> list[Text]:
    """The latest of each kind, which may concern goals that are out of view."""
    notices: dict[str, list[str]] = {}
    for notice in board.notices:
        where = f"{links.short_place(notice.uri)}: " * bool(notice.uri)
        notices.setdefault(one_line(notice.label).capitalize(), []).append(where + notice.shown)
    news = [(f"» {label}", texts, "") for label, texts in notices.items()]
    news += [("↻ Backtrack", board.repairs, "strike"), ("≠ Dispute", board.disputes, "")]
    return [
        Text.assemble(
            (f"{name}{f' ({len(texts)})' * (len(texts) > 1)}: ", "yellow"),
            (one_line(texts[-1]), style),
        )
        for name, texts, style in news
        if texts
    ]


def budget_line(board: Board, seconds: float) -> Text:
    """The gauge shows the limit that is nearest."""
    usage, budget = board.usage, board.budget
    spent: dict[str, tuple[float, str]] = {
        "max_rounds": (board.rounds_used, "round {}"),
        "max_tokens": (usage.tokens, "{} tokens"),
        "max_seconds": (round(seconds), "{} s"),
    }
    if usage.cost_usd or budget.get("max_cost"):
        spent["max_cost"] = (usage.cost_usd or 0, "${}")
    parts, share = [], 0.0
    for name, (used, form) in spent.items():
        limit = budget.get(name)
        parts.append(form.format(_amount(used) + (f"/{_amount(limit)}" if limit else "")))
        share = max(share, min(1, used / limit) if limit else 0)
    parts.append(phrases.counted(usage.searches, "search"))
    full = round(share * _GAUGE_CELLS)
    gauge = Text.assemble(("━" * full, "cyan"), ("─" * (_GAUGE_CELLS - full) + " ", "dim"))
    return Text.assemble(gauge if budget else "", (" · ".join(parts), "dim"))


def _amount(number: float) -> str:
    return f"{round(number / 1000, 1):g}k" if number >= 10_000 else f"{round(number, 3):,g}"


def _heading(card: GoalCard, width: int) -> Text:
    status, asked = card.now.status, steps.question(card.now.question)
    sign, colour = _SIGNS.get(status, ("○", "dim"))
    style = {"open": "bold", "withdrawn": _STRUCK, "waiting": "dim"}.get(status, "")
    line = Text.assemble(
        (f"{sign} {one_line(card.id)} ", colour),
        ("check: " * (card.kind == "claim"), "dim"),
        (one_line(asked), style) if asked else ("from earlier work", "dim"),
    )
    outcome = Text()
    if card.now.answers:
        outcome = Text.assemble(" → ", (one_line(card.outcome(card.now)), "bold green"))
    elif status == "exhausted":
        outcome = Text(" → no answer", "yellow")
    line.truncate(max(width - outcome.cell_len, width // 2), overflow="ellipsis")
    return line + outcome


def _tree(siblings: list[ShownStep], guides: list[str]) -> Iterator[Text]:
    def indent(parts: list[str]) -> tuple[str, str]:
        return "  " + "".join(parts[-_MAX_DEPTH:]), "dim"

    for step in siblings:
        is_last = step is siblings[-1]
        below = [*guides, "  " if is_last else "│ "]
        yield Text.assemble(indent([*guides, "└ " if is_last else "├ "]), _step(step))
        stem = ("│ " if step.children else "  ", "dim")
        for deed in step.deeds[1:]:
            style = "dim" if step.struck is None else _STRUCK
            yield Text.assemble(indent(below), stem, (f"and {one_line(deed)}", style))
        for find in step.finds:
            yield Text.assemble(indent(below), stem, _find(find))
        for note in step.notes:
            yield Text.assemble(indent(below), stem, (f"· {one_line(note)}", "dim"))
        yield from _tree(step.children, below)


def _step(step: ShownStep) -> Text:
    line = Text()
    if name := one_line(steps.operation(step.operation)):
        line.append(f"{name}: ", "red" if step.operation == "prune" else "blue")
    line.append(one_line(step.deeds[0]), "" if step.is_pending else "dim")
    if step.rating:
        line.append(f" ({steps.rating(step.rating)})", "dim")
    if step.struck is not None:
        return Text.assemble(("✗ ", "red"), (line.plain, _STRUCK))
    return line + Text(" …" * step.is_pending, "cyan")


def _find(find: ShownFact) -> Text:
    statement = one_line(find.statement)
    if find.struck is not None:
        return Text.assemble(("✗ ", "red"), (statement, _STRUCK))
    sign = ("+ ", "green") if find.evidence else ("↻ ", "yellow")
    if find.disputed is not None and find.settled is None:
        sign = ("≠ ", "yellow")
    return Text.assemble(sign, statement, (f" ({phrases.OCR})" * find.ocr, "dim"))
