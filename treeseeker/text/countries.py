"""One name for a country, since sources say "French" where a small model answers "France"."""

from functools import cache

from treeseeker.text.words import tokens

_LONGEST_NAME = 4


@cache
def _names() -> dict[tuple[str, ...], str]:
    from countryinfo import all_countries

    found = {}
    # Territories share their country's adjective, so the most populous goes last and wins.
    for info in sorted((c.info() for c in all_countries()), key=lambda i: i.get("population") or 0):
        spellings = [info["name"], info.get("demonym"), *info.get("altSpellings", [])]
        for spelling in filter(None, spellings):
            if len(spelling) > 3 or spelling in ("US", "USA", "UK"):  # Other codes are words too.
                found[tokens(spelling)] = info["name"]
    return found


def country(name: str) -> str | None:
    return _names().get(tokens(name))


def as_written(text: str, name: str) -> str | None:
    """The words by which a text refers to the country of this name."""
    wanted, words = country(name), text.split()
    runs = (
        " ".join(words[start : start + length]).strip('(),.;:"')
        for length in range(_LONGEST_NAME, 0, -1)
        for start in range(len(words))
    )
    return next((r for r in runs if wanted and r[:1].isupper() and country(r) == wanted), None)
