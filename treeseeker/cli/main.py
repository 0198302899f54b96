"""Runs a command, and turns whatever a user can cause into one line and an exit status."""

import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from treeseeker.cli.parser import parser
from treeseeker.errors import NOT_UTF_8, SettingsError, TreeSeekerError
from treeseeker.report.plain import one_line

WRONG_USAGE, FAILED, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141


def _load_dotenv() -> None:
    """Other libraries read their keys from the environment, not from our settings."""
    from dotenv import load_dotenv

    try:
        load_dotenv(".env", encoding="utf-8-sig")
    except ValueError:
        raise SettingsError(NOT_UTF_8) from None


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        arguments = parser().parse_args(argv)
        _load_dotenv()
        status: int = import_module(f"treeseeker.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (TreeSeekerError, OSError) as error:
        print(f"treeseeker: {one_line(str(error))}", file=sys.stderr)
        return WRONG_USAGE if isinstance(error, SettingsError) else FAILED
    except Exception:
        if argv is not None:
            raise
        # This is a bug, but the status that Python would end with means "not found" here.
        traceback.print_exc()
        return FAILED
    return status
