"""Stances by code alone: the stated value against the value that was read."""

import re

from treeseeker.jobs.stances import StanceInput
from treeseeker.state.drafts import Stance
from treeseeker.text.countries import country
from treeseeker.text.dates import calendar_date
from treeseeker.text.names import names
from treeseeker.text.numbers import numbers
from treeseeker.text.values import agree, members, need_converting, states


def stance(item: StanceInput) -> Stance:
    stated, found = item.value, item.found
    quoted = "\n".join(quote.text for quote in item.quotes)
    if agree(stated, found):
        is_vaguer = len(calendar_date(found) or ()) < len(calendar_date(stated) or ())
        return "unrelated" if is_vaguer and not states(quoted, stated) else "supports"
    if numbers(stated) and not names(stated) and need_converting(stated, found):
        return "unrelated"
    if any(calendar_date(a) and not numbers(b) for a, b in [(stated, found), (found, stated)]):
        return "unrelated"
    places = {country(part) for part in members(found)} - {None}
    if country(stated) in places or _are_listed_together(stated, found, quoted):
        return "supports"
    # The quote has the stated name too, in some role: the reader may have taken the wrong one.
    return "unrelated" if not numbers(stated) and states(quoted, stated) else "contradicts"


def _are_listed_together(a: str, b: str, text: str) -> bool:
    first, second = re.escape(a), re.escape(b)
    joint = r"(?:,? and |, | & )"
    pattern = rf"(?<!\w)(?:{first}{joint}{second}|{second}{joint}{first})(?!\w)"
    return bool(re.search(pattern, text, re.IGNORECASE))
