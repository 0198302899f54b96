"""Web addresses written in a text."""

import re

from treeseeker.text.words import UNSPACED

_URL = re.compile(rf"(?:https?://|www\.)[^\s<>\"'“”，。；？！、）{UNSPACED}]+", re.IGNORECASE)


def urls_in(text: str) -> list[str]:
    """The web addresses written in a text, without the punctuation that follows them."""
    found = []
    for match in _URL.findall(text):
        address = match.rstrip(".,;:!?]")
        while address.endswith(")") and address.count(")") > address.count("("):
            address = address[:-1].rstrip(".,;:!?")
        found.append(address)
    return found


def strip_urls(text: str, *, known: str = "") -> str:
    """The text less every web address that `known` does not hold."""
    for address in sorted(urls_in(text), key=len, reverse=True):
        if address not in known:
            text = text.replace(address, "")
    return text.strip()
