"""A chain through someone whom a question knows only by a role, as in "the author of Ten Lamps"."""

import re

from treeseeker.text.names import named_in
from treeseeker.text.words import terms

_ROLES = """actor actress architect artist author brother chair child composer creator daughter
designer director editor father founder grandfather grandmother husband inventor leader maker
manufacturer mayor mother narrator owner parent performer president producer publisher sibling
singer sister son spouse star successor wife writer"""
_ROLE = f"(?:{'|'.join(_ROLES.split())})"
_NAME_GOES_ON = re.compile(r",? (?:(?:for|and|und|et|to|with) (?:the )?|[a-z]['’]|\w+ \")[A-Z\d]")
_ORIGIN = r"(?:birthplace|(?:place|city|town|country) of birth)"


def steps(question: str) -> list[str]:
    """Who that is, then the question about #1. No steps if it asks only who that is."""
    for name in map(re.escape, reversed(named_in(question))):
        by_role = rf"\b[Tt]he {_ROLE} of (?:the )?(?:[a-z]+ )?[\"“]?{name}[\"”]?(?!['’]s)"
        by_owner = rf"{name}['’]s? (?:{_ROLE}|({_ORIGIN}))(?![\w-])(?: in [A-Z][^,?]*(?=\?*$))?"
        if match := re.search(f"{by_role}|{by_owner}", question):
            before, after = question[: match.start()], question[match.end() :]
            if terms(before + after) - {"name"} and not _NAME_GOES_ON.match(after):
                return [f"{'What' if match[1] else 'Who'} is {match[0]}?", f"{before}#1{after}"]
    return []
