"""Ways to look into a result, and a reader that takes only what its goal asks for."""

import re

from tests.scripted import GOAL, extract


def evidence_id(result, words):
    return next(e["id"] for e in result["evidence"] if words in e["quote"])


def quotes(result, ids):
    by_id = {item["id"]: item["quote"] for item in result["evidence"]}
    return [by_id[id] for id in ids]


def kinds(result):
    return [change["kind"] for change in result["changes"]]


def to_the_point(prompt):
    wanted = [asked[1:] for asked in GOAL.findall(prompt)]
    if "This step only tests" in prompt:
        wanted = [
            known[::-1] for known in re.findall(r"^F\d+ (.*?) \| (.*?) \|", prompt, re.MULTILINE)
        ]
    return extract(prompt, keeps=lambda subject: subject in wanted)
