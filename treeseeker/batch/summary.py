"""What a batch tells its user: the rows it skips, how it stands, and what all rows would cost."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from treeseeker.batch.ledger import BatchLedger
from treeseeker.batch.table import Table
from treeseeker.report.phrases import counted
from treeseeker.state.usage import Usage

_MOST_LISTED = 10


def skipped_rows(table: Table) -> Iterator[str]:
    by_reason = defaultdict(list)
    for index, reason in table.skipped.items():
        by_reason[reason].append(str(index + 1))
    for reason, rows in by_reason.items():
        more = f" and {len(rows) - _MOST_LISTED:,} more" * (len(rows) > _MOST_LISTED)
        listed = ", ".join(rows[:_MOST_LISTED])
        yield f"Skipping row{'s' * (len(rows) > 1)} {listed}{more}: {reason}"


def standing(rows: Sequence[list[str]]) -> str:
    """From the statuses of each row."""
    statuses = Counter(status for row in rows for status in row)
    size = counted(len(rows), "row")
    if statuses.total() > len(rows):
        size += f", {counted(statuses.total(), 'cell')}"
    return f"{size}: " + ", ".join(f"{n:,} {status}" for status, n in statuses.most_common())


def spending(usage: Usage) -> str:
    return f"Spent so far: {counted(usage.model_calls, 'model call')}, {_amount(usage)}"


def projection(table: Table, ledger: BatchLedger) -> str:
    """The mean of the finished rows, for each question that differs from the others."""
    entries = [ledger.get(inquiry) for inquiry in set(table.inquiries.values())]
    entries = [entry for entry in entries if not (entry and entry.unreadable)]
    sample = [entry.usage for entry in entries if entry and entry.is_finished]
    if not sample:
        return "No row has finished, so the cost of all cannot be projected."
    total, scale = sum(sample, Usage()), len(entries) / len(sample)
    return (
        f"Projected for all {counted(len(table.inquiries), 'row')}, from {len(sample):,}: "
        f"{counted(round(total.searches * scale), 'search')}, {_amount(total, scale)}"
    )


def _amount(usage: Usage, scale: float = 1) -> str:
    tokens = counted(round(usage.tokens * scale), "token")
    if usage.cost_usd is None:
        return f"{tokens} at an unknown price"
    dollars = usage.cost_usd * scale
    return f"{tokens}, ${dollars:,.{4 if 0 < dollars < 1 else 2}f}"
