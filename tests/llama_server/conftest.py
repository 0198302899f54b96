import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.models.asking import KEY
from treeseeker.models.weights import weights_for

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CONTEXT = 1024
WEIGHTS = Path(__file__).parents[2] / ".venv-llama-server"


@pytest.fixture(scope="session")
def server():
    """Downloads and converts the model the first time, and serves it for the whole session."""
    script = Path(__file__).with_name("serve.py")
    with subprocess.Popen(
        [sys.executable, script, weights_for(MODEL, WEIGHTS), str(CONTEXT), KEY],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        # Threads that spin while they wait make a call far slower on a busy machine.
        env=os.environ | {"OMP_WAIT_POLICY": "passive"},
    ) as process:
        address = next((line.strip() for line in process.stdout if line.startswith("http")), None)
        assert address, "the server did not start"
        yield SimpleNamespace(url=f"{address}/v1", context=CONTEXT)
        process.kill()
