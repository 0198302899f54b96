"""Kills a run with SIGKILL at seeded moments, and checks what resuming it comes to."""

import multiprocessing
import os
import random
import signal
import sys
import threading
from collections import Counter
from pathlib import Path

MOMENTS = 20
_WARM = ("treeseeker", "lang", "openai", "httpx", "dateparser", "genai_prices", "psycopg", "pytest")


def survives_kills(towns, start, resume):
    """`start(n)` makes run n, and is called in another process. `resume(n)` gives its result.

    Both take the servers from the environment. Returns the number of calls repeated in each run.
    """
    start(0)
    expected, undisturbed = _outcome(resume(0)), list(towns.calls)
    assert expected["revisions"]
    seeded = random.Random(5)
    repeats = []
    for number, call in enumerate(seeded.sample(range(1, len(undisturbed) + 1), MOMENTS), 1):
        # At once, the call is lost. A little later, the kill falls among the writes that follow.
        delay = seeded.choice([0, seeded.uniform(0, 0.04), seeded.uniform(0, 0.04)])
        kill(towns, start, number, call, delay)
        moment = f"killed {delay:.3f} s after call {call}"
        outcome = _outcome(resume(number))
        differing = {k: (v, expected[k]) for k, v in outcome.items() if v != expected[k]}
        assert not differing, f"{moment}: {differing}"
        assert set(towns.calls) == set(undisturbed), moment
        repeated = Counter(towns.calls) - Counter(undisturbed)
        assert all(_was_in_flight(call, towns.calls) for call in repeated), moment
        repeats.append(repeated.total())
    return repeats


def _run(start, number, environment, folder):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    start(number)


def kill(towns, start, number, after_calls, delay=0):
    """Calls `start(number)` in another process, and kills that once it has made so many calls."""
    # A fork of this process would inherit the servers' threads and locks.
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload([name for name in list(sys.modules) if name.startswith(_WARM)])
    child = forks.Process(target=_run, args=(start, number, dict(os.environ), Path.cwd()))
    due, killed = threading.Event(), threading.Event()

    def hook(call):
        if len(towns.calls) >= after_calls:
            due.set()
            if not delay or call.name == "verify":  # The run must not end first.
                killed.wait()

    towns.calls.clear()
    towns.hook = hook
    child.start()
    try:
        assert due.wait(300), "the run never came that far"
        killed.wait(delay)
    finally:
        child.kill()
        child.join()
        killed.set()
    assert child.exitcode == -signal.SIGKILL


def _outcome(result):
    for item in result["evidence"]:
        del item["source"]["retrieved"]
    for revision in result["revisions"]:
        assert revision.pop("run_id") in (None, result["run_id"])
    result["usage"].pop("seconds")
    return {name: value for name, value in result.items() if name != "run_id"}


def _was_in_flight(call, calls):
    """It was made twice, and nothing that had to wait for its reply came in between."""
    places = [place for place, other in enumerate(calls) if other == call]
    between = calls[places[0] + 1 : places[-1]]
    return len(places) == 2 and all(_side_by_side(call, other) for other in between)


def _side_by_side(a, b):
    """Branches run together in the first round, and as challenges."""
    if not (a.goal and b.goal) or a.goal == b.goal:
        return False
    first = [any(s in c.goal for s in ("length of", "depth of", "mayor of")) for c in (a, b)]
    return all(first) or not any(c.goal.startswith("What is") for c in (a, b))
