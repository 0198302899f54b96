"""How much of real documents is read, and how much clutter comes along.

    python benchmarks/documents.py FOLDER

FOLDER holds the files and `expected.json`, which maps each file's name to the snippets that its
text must have (`with`), those that it should not (`without`), and the `pages` of those in a PDF.
"""

import argparse
import json
import time
from dataclasses import dataclass, field
from pathlib import Path

from treeseeker.errors import ReadError
from treeseeker.tools.reading import read_file


@dataclass
class Score:
    wanted: int = 0
    unwanted: int = 0
    missed: list[str] = field(default_factory=list)
    leaked: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)


def collapsed(text: str) -> str:
    return " ".join(text.split())


def measure(folder: Path) -> Score:
    score = Score()
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        try:
            passages = [p for found in read_file(folder / name, print) for p in found.passages]
        except ReadError as error:
            passages = []
            score.refused.append(str(error))
        score.wanted += len(expected["with"])
        score.unwanted += len(expected["without"])
        for snippet in expected["with"]:
            page = expected.get("pages", {}).get(snippet)
            text = " ".join(p.text for p in passages if page in (None, p.page))
            if collapsed(snippet) not in collapsed(text):
                score.missed.append(f"{name}: {snippet}")
        whole = collapsed(" ".join(passage.text for passage in passages))
        score.leaked += [f"{name}: {s}" for s in expected["without"] if collapsed(s) in whole]
    return score


def main() -> None:
    parser = argparse.ArgumentParser(description="Scores the document readers on real files.")
    parser.add_argument("folder", type=Path, help="the files, with their expected.json")
    folder = parser.parse_args().folder
    if not (folder / "expected.json").is_file():
        parser.error(f"no expected.json in {folder}")
    started = time.perf_counter()
    score = measure(folder)
    for label, lines in (
        ("missed", score.missed),
        ("leaked", score.leaked),
        ("refused", score.refused),
    ):
        for line in lines:
            print(f"{label}: {line}")
    found, leaked = score.wanted - len(score.missed), len(score.leaked)
    print(f"wanted snippets found: {found} of {score.wanted} ({found / max(score.wanted, 1):.1%})")
    print(f"clutter kept: {leaked} of {score.unwanted} ({leaked / max(score.unwanted, 1):.1%})")
    print(f"seconds: {time.perf_counter() - started:.1f}")


if __name__ == "__main__":
    main()
