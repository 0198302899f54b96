"""What counts as a question, or as any other text that a user hands in."""

from treeseeker.errors import SettingsError
from treeseeker.text.words import tokens

MAX_QUESTION = 4000


def checked_question(question: object) -> str:
    return checked_text(question, "question", MAX_QUESTION)


def checked_text(text: object, name: str, limit: int) -> str:
    if not isinstance(text, str):
        raise SettingsError(f"the {name} must be text")
    if len(text) > limit:
        raise SettingsError(f"the {name} is longer than {limit:,} characters")
    if not tokens(text):
        raise SettingsError(f"the {name} is empty")
    # Neither a NUL nor a byte that was no character can be stored.
    return text.replace("\0", " ").encode(errors="replace").decode().strip()
