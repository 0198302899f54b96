"""Checks an installed TreeSeeker. `run` calls it with the clean environment's Python."""

import json
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import treeseeker

DATA = ("demo_pages/*.md", "report/templates/*", "ui/static/*", "ui/templates/*", "py.typed")
NOT_IMPORTED = ("treeseeker.__main__", "treeseeker.tools.reading.pdf.ocr")  # That is an extra's.


def package(checkout):
    installed, source = Path(treeseeker.__file__).resolve().parent, checkout / "treeseeker"
    assert installed.is_relative_to(Path(sys.prefix).resolve()), f"it is imported from {installed}"
    for pattern in DATA:
        wanted, found = ({p.name for p in folder.glob(pattern)} for folder in (source, installed))
        assert wanted and wanted <= found, f"not installed, of {pattern}: {wanted - found}"
    # Commands import on first use, so `--help` would not notice an undeclared dependency.
    for module in pkgutil.walk_packages([str(installed)], "treeseeker."):
        if module.name not in NOT_IMPORTED:
            import_module(module.name)


def demo(output):
    result = json.loads(output.read_text())
    found = result["status"], "Hallam" in (result["answer"] or ""), len(result["revisions"])
    assert found == ("answered", True, 1), json.dumps(result, indent=2)


if __name__ == "__main__":
    {"package": package, "demo": demo}[sys.argv[1]](Path(sys.argv[2]))
