"""How well `check` tells true sentences from ones with a wrong value.

python -m benchmarks.checking 2WIKI_FOLDER [--sentences N] [--offset N] [--model MODEL]
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dotenv import load_dotenv

import treeseeker
from treeseeker.errors import TreeSeekerError
from treeseeker.evaluation.suites import load_suite
from treeseeker.evaluation.table import markdown
from treeseeker.report import phrases
from treeseeker.report.draft import spans_of
from treeseeker.text.values import compatible

WORDINGS = {
    "director": "{} was directed by {}.",
    "date of birth": "The date of birth of {} is {}.",
    "date of death": "The date of death of {} is {}.",
    "place of birth": "{} was born in {}.",
    "place of death": "{} died in {}.",
    "publication date": "{} was released in {}.",
    "country": "The country of {} is {}.",
    "father": "The father of {} is {}.",
    "mother": "The mother of {} is {}.",
    "spouse": "{} was married to {}.",
    "performer": "{} was performed by {}.",
    "composer": "The music of {} is by {}.",
}


@dataclass(frozen=True)
class Sentence:
    text: str
    is_true: bool


def sentences(folder: Path, count: int, offset: int) -> list[Sentence]:
    """One for each question. Every second one has the value of another triple."""
    chance = random.Random(0)
    by_question = [
        [triple for triple in (question.model_extra or {})["triples"] if triple[1] in WORDINGS]
        for question in load_suite(folder).questions
    ]
    triples = [triple for own in by_question for triple in own]
    made: dict[str, Sentence] = {}
    for own in filter(None, by_question[offset:]):
        subject, relation, value = chance.choice(own)
        if subject in made or len(made) == count:
            continue
        if not (is_true := len(made) % 2 == 0):
            right = [v for s, r, v in triples if (s, r) == (subject, relation)]
            others = [v for _, r, v in triples if r == relation]
            value = chance.choice([v for v in others if not any(compatible(v, x) for x in right)])
        made[subject] = Sentence(WORDINGS[relation].format(subject, value), is_true)
    return list(made.values())


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(description="Score `check` on sentences made from triples.")
    parser.add_argument("suite", type=Path)
    parser.add_argument("--sentences", type=int, default=40)
    parser.add_argument("--offset", type=int, default=0, help="skip this many questions")
    for flag in ("--model", "--base-url", "--profile"):
        parser.add_argument(flag)
    given = parser.parse_args(argv)
    made = sentences(given.suite, given.sentences, given.offset)
    draft = "\n\n".join(sentence.text for sentence in made)
    model = {"model": given.model, "base_url": given.base_url, "profile": given.profile}
    result = treeseeker.check(draft, docs=[given.suite / "corpus.jsonl"], **model)

    judged = {part.text: part for part in spans_of(draft, result.verdicts) if part.verdicts}
    tally = Counter[tuple[bool, str]]()
    for sentence in made:
        part = judged.get(sentence.text)
        tally[sentence.is_true, part.verdict if part else "split in two"] += 1
        said = [(v.verdict, v.claim, v.correction) for v in part.verdicts] if part else []
        print(f"{sentence.is_true}: {sentence.text} {said}", file=sys.stderr)
    rows = [
        [phrases.spoken(name), str(tally[True, name]), str(tally[False, name])]
        for name in sorted({name for _, name in tally})
    ]
    right = tally[True, "supported"] + tally[False, "contradicted"]
    print(markdown([["Verdict", "True sentences", "Wrong sentences"], *rows]))
    print(f"\nRight verdicts: {right} of {len(made)}. {phrases.cost(result.usage)}")


if __name__ == "__main__":
    load_dotenv(".env")
    try:
        main(sys.argv[1:])
    except TreeSeekerError as error:
        sys.exit(str(error))
