"""Scripted readers of scans, queries and sweeps."""

import re

from tests.scripted import answer, extraction, fact, sentences

EACH = {"tool": "each", "question": "Is it urgent?", "find": "urgent"}


def result_of(column):
    """Answers with a column of the first line of a result."""

    def read(prompt):
        for number, text in sentences(prompt):
            if cell := re.search(rf"{column}: (\S+)", text):
                return extraction([fact(number, "All", column, cell[1])], [answer(cell[1], 1)])
        return extraction()

    return read


def judge(prompt):
    """Takes lines such as "Memo1 is urgent.", and lists those that are."""
    verdicts = {"urgent": "yes", "calm": "no", "smudged": "unclear"}
    said = [(n, re.fullmatch(r"(\w+) is (\w+)\.", text)) for n, text in sentences(prompt)]
    facts = [fact(n, m[1], "urgent", verdicts[m[2]]) for n, m in said if m and m[2] in verdicts]
    members = [answer(f["entity"], n) for n, f in enumerate(facts, 1) if f["value"] == "yes"]
    return extraction(facts, members, done=True)
