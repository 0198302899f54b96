"""`langgraph dev` fails a run that reads a file on its event loop."""

import subprocess
import sys

import pytest

ON_THE_LOOP = """
import asyncio
from blockbuster import blockbuster_ctx
from treeseeker.state.derivation import Formula, Operand
from treeseeker.text.amounts import amount
from treeseeker.text.countries import as_written
from treeseeker.text.names import ungrounded
from treeseeker.text.preload import preload
from treeseeker.text.values import compatible

async def main():
    await asyncio.to_thread(preload)
    with blockbuster_ctx():
        for text in ("16.000 Euro im Januar", "1,5 Mrd. €", "₹3 crore", "3万円", "1 234,5 km"):
            amount(text, text)
            ungrounded(f"It is {text}.", "It is 12 miles, or 5 kr.")
        assert compatible("2 years", "24 months") and not compatible("5 GB", "3 kg")
        assert Formula("sum", [Operand("a", "1 km"), Operand("b", "500 m")]).result()
        assert as_written("He is Danish.", "Denmark")

asyncio.run(main())
"""


@pytest.mark.server
def test_after_preloading_no_rule_of_text_reads_a_file():
    done = subprocess.run([sys.executable, "-c", ON_THE_LOOP], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
