"""Everyday questions over PostgreSQL 15's manual. An answer is right if it has an accepted phrase.

python -m benchmarks.everyday MANUAL_FOLDER [MODEL]
"""

import json
import sys
from collections import Counter
from pathlib import Path

import treeseeker
from treeseeker.text.words import contains


def main(manual: str, model: str = "local:") -> None:
    tally = Counter[str]()
    for line in Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines():
        asked = json.loads(line)
        result = treeseeker.ask(asked["question"], docs=[manual], model=model)
        is_right = any(contains(result.answer or "", phrase) for phrase in asked["answers"])
        tally[outcome := f"{'right' if is_right else 'wrong'}, {result.status}"] += 1
        print(f"{outcome}: {asked['question']} {result.answer}", file=sys.stderr)
    print("\n".join(f"{count} {outcome}" for outcome, count in sorted(tally.items())))


if __name__ == "__main__":
    main(*sys.argv[1:])
