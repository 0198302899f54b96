"""A result as Markdown, in which nothing from a page can become a link, an image or a tag."""

from treeseeker.report import phrases
from treeseeker.report.brief import brief_markdown
from treeseeker.report.outline import Item, sections
from treeseeker.report.plain import escaped
from treeseeker.report.schema import ResultData


def as_markdown(result: ResultData) -> str:
    """For a reply in a conversation, where the question is already known."""
    lineage = [f"{escaped(phrases.lineage(result))}."] if result.parent_run_id else []
    return "\n\n".join(_blocks(result, "##" if result.sections else "###") + lineage)


def as_document(result: ResultData) -> str:
    """For a file that stands alone."""
    title = f"# {escaped(phrases.title(result))}"
    account = escaped(f"{phrases.lineage(result)}: {phrases.cost(result.usage)}")
    return "\n\n".join([title, *_blocks(result, "##"), account])


def _blocks(result: ResultData, level: str) -> list[str]:
    reserved = phrases.in_brackets(phrases.reservations(result))
    blocks = [f"**{escaped(phrases.headline(result))}**{reserved}", *phrases.notes(result)]
    if result.sections:
        blocks.append(brief_markdown(result.sections, []))
    for heading, items in sections(result):
        blocks += [f"{level} {heading}", "\n".join(map(_bullet, items))]
    return blocks


def _bullet(item: Item) -> str:
    line = f"**{escaped(item.tag)}:** " * bool(item.tag) + escaped(str(item.line))
    line += f" ({escaped(item.aside)})" * bool(item.aside)
    return "\n".join([f"- {line}", *(f"  - {escaped(str(detail))}" for detail in item.details)])
