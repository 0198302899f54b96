"""How a slide's blocks are laid out, whichever program made it."""

from treeseeker.tools.reading.passages import Block


def on_slide(blocks: list[Block], number: int, *, is_hidden: bool = False) -> list[Block]:
    """The title first. A slide without one does not stand under the last slide's."""
    ordered = sorted(blocks, key=lambda block: block.role != "heading")
    if is_hidden and ordered:
        ordered.insert(0, Block("(This slide is hidden.)"))
    return [block._replace(page=number) for block in (Block("", "resume"), *ordered)]


def as_notes(blocks: list[Block]) -> list[Block]:
    """What the speaker meant to say is not what the audience was shown."""
    return [Block(f"Notes: {block.text}") for block in blocks]
