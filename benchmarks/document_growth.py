"""How the time and memory of reading grow when a file of each format is ten times as long.

    python benchmarks/document_growth.py [SUFFIX ...] [--units N]

Each file is read in a process of its own, after a tiny one has paid for the imports. Time is CPU
time, and memory is the rise of the peak (Linux). LibreOffice writes the formats that no Python
library does, so those are left out where `soffice` is not on the path.
"""

import argparse
import json
import re
import shutil
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from email.message import EmailMessage
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import docx
import openpyxl
import pptx

from treeseeker.tools.reading import read_file

CONVERTED = {"doc": "docx", "odt": "docx", "rtf": "docx", "epub": "docx", "pdf": "docx"}
CONVERTED |= {"xls": "xlsx", "ods": "xlsx", "ppt": "pptx", "odp": "pptx"}
WRITTEN = ["html", "md", "json", "eml", "mbox", "docx", "xlsx", "pptx"]


def sentence(number: int) -> str:
    return f"In season {number} the ferry made {number * 7} crossings, and none of them was late."


def letter(text: str) -> bytes:
    message = EmailMessage()
    message["From"], message["Subject"] = "office@example.org", "Crossings"
    message.set_content(text)
    return bytes(message)


def write(path: Path, units: int) -> None:
    lines = [sentence(number) for number in range(units)]
    match path.suffix[1:]:
        case "html":
            section = "<h2>Season</h2><p>{0} <a href='p{1}'>More</a></p><ul><li>{0}</ul>"
            rows = "".join(f"<tr><td>{n}<td>{line}" for n, line in enumerate(lines))
            prose = "".join(section.format(line, n) for n, line in enumerate(lines))
            path.write_text(f"<main>{prose}<table><tr><th>No<th>Note{rows}</table></main>")
        case "md":
            path.write_text("".join(f"## Season\n\n{line}\n\n- {line}\n\n" for line in lines))
        case "json":
            path.write_text(json.dumps([{"no": n, "note": s} for n, s in enumerate(lines * 5)]))
        case "eml":
            path.write_bytes(letter("\n\n".join(lines * 5)))
        case "mbox":
            opening = b"From office Mon Mar  4 09:00:00 2024\n"
            path.write_bytes(b"".join(opening + letter(line) + b"\n" for line in lines[::10]))
        case "docx":
            document = docx.Document()
            last = document.add_paragraph()
            for line in lines:
                last.insert_paragraph_before(line)
            document.save(str(path))
        case "xlsx":
            book = openpyxl.Workbook()
            for row in [("No", "Note"), *enumerate(lines)]:
                book.active.append(row)
            book.save(path)
        case "pptx":
            deck = pptx.Presentation()
            for start in range(0, units, 50):
                slide = deck.slides.add_slide(deck.slide_layouts[1])
                slide.placeholders[1].text = "\n".join(lines[start : start + 50])
            deck.save(str(path))


def made(folder: Path, suffix: str, units: int) -> Path:
    source = folder / f"{units}.{CONVERTED.get(suffix, suffix)}"
    if not source.exists():
        write(source, units)
    if suffix in CONVERTED:
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", suffix, source.name]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return source.with_suffix(f".{suffix}")


def peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def cost(tiny: Path, path: Path) -> tuple[float, float]:
    list(read_file(tiny, print))
    before, started = peak_megabytes(), time.process_time()
    for _ in read_file(path, print):
        pass
    return time.process_time() - started, peak_megabytes() - before


def least_cost(tiny: Path, path: Path) -> tuple[float, float]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        seconds, megabytes = zip(*pool.map(cost, [tiny] * 3, [path] * 3), strict=True)
    return min(seconds), min(megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures how reading grows with a file's size.")
    parser.add_argument("suffixes", nargs="*", help="such as html; all by default")
    parser.add_argument("--units", type=int, default=3000, help="paragraphs of the shorter file")
    arguments = parser.parse_args()
    every = WRITTEN + list(CONVERTED) * bool(shutil.which("soffice"))
    with TemporaryDirectory() as folder:
        for suffix in arguments.suffixes or every:
            sizes = (3, arguments.units, arguments.units * 10)
            tiny, short, long = (made(Path(folder), suffix, units) for units in sizes)
            (seconds, memory), (more_seconds, more) = (least_cost(tiny, p) for p in (short, long))
            print(
                f"{suffix:5} {long.stat().st_size / 1e6:5.1f} MB"
                f"  time {seconds:.2f} to {more_seconds:.2f} s ({more_seconds / seconds:.1f}x)"
                f"  memory {memory:.0f} to {more:.0f} MB ({more / max(memory, 1):.1f}x)",
                flush=True,
            )


if __name__ == "__main__":
    main()
