"""The commands and their flags. Values are checked by the settings, not here."""

import argparse
from pathlib import Path
from typing import NoReturn

from treeseeker.errors import SettingsError
from treeseeker.report.destination import report_path


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SettingsError(f"{message} (see `{self.prog} --help`)")


def _report_path(name: str) -> Path:
    try:
        return report_path(name)
    except SettingsError as error:  # argparse would replace its message.
        raise argparse.ArgumentTypeError(str(error)) from None


def _sources(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument_group("sources").add_argument
    flag("--docs", action="append", metavar="PATH", help="a file or folder to search; repeatable")
    flag("--search", metavar="ENGINE", help="tavily, duckduckgo or searxng")
    flag("--allow-domain", action="append", metavar="DOMAIN", help="use only these; repeatable")
    flag("--block-domain", action="append", metavar="DOMAIN", help="never use these; repeatable")
    flag("--since", metavar="YYYY-MM-DD", help="leave out what is known to be older")
    flag("--no-cache", action="store_true", default=None, help="search and fetch afresh")


def _model(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument_group("model").add_argument
    flag("--model", help="a name at the endpoint, provider:name, or local:REPOSITORY_OR_GGUF")
    flag("--base-url", metavar="URL", help="an OpenAI-compatible endpoint")
    flag("--extract-model", metavar="MODEL", help="a cheaper model for reading passages")
    flag("--profile", help="full, or compact for models that can only plan and read")


def _budget(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument_group("budget").add_argument
    flag("--effort", help="quick, standard (the default) or deep")
    flag("--max-rounds", metavar="N")
    flag("--max-tokens", metavar="N")
    flag("--max-cost", metavar="USD")
    flag("--max-seconds", metavar="N")
    flag("--repair", metavar="MODE", help="selective (the default) or subtree")


def _settings(command: argparse.ArgumentParser) -> None:
    _sources(command)
    _model(command)
    _budget(command)


def _presentation(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print the result as JSON")
    command.add_argument(
        "--output",
        type=_report_path,
        metavar="FILE",
        help="also write a report: .html, .md, .json or .docx",
    )


def _research(command: argparse.ArgumentParser) -> None:
    _presentation(command)
    _settings(command)


def _correct(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag("run", metavar="RUN")
    flag("--evidence", metavar="ID", help="the quote whose fact is wrong, such as E2")
    flag("--statement", metavar="TEXT", help="what is true instead")
    flag("--wrong", action="store_true", help="withdraw the fact, and search again")
    flag("--distrust", metavar="DOMAIN_OR_PATH", help="withdraw all that comes from this source")
    _research(command)


def _batch(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag("file", metavar="FILE", help="a CSV or xlsx file")
    flag("--question", help='one question for each row: "Who is the CEO of {company}?"')
    flag("--column", action="append", metavar="NAME=QUESTION", help="a column to fill; repeatable")
    flag("--schema", metavar="FILE", help="a JSON Schema whose fields are the columns to fill")
    flag("--output", metavar="FILE", required=True, help="the filled copy; running again resumes")
    flag("--sheet", help="the worksheet, if not the first")
    flag("--limit", type=int, metavar="N", help="do N rows, and project the cost of all")
    flag("--concurrency", type=int, default=4, metavar="N", help="rows at a time (default 4)")
    flag("--total-tokens", type=int, metavar="N", help="the most tokens for all rows together")
    flag("--total-cost", type=float, metavar="USD", help="the most dollars for all rows together")
    _settings(command)


def _eval(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag("suite", metavar="SUITE", help="a folder with questions.jsonl, or a benchmark's own file")
    flag("--method", action="append", help="treeseeker, a baseline or an ablation; repeatable")
    flag("--limit", type=int, metavar="N", help="score N questions")
    flag("--offset", type=int, default=0, metavar="N", help="skip the first N")
    flag("--concurrency", type=int, metavar="N", help="questions at a time")
    flag("--judge-model", metavar="MODEL", help="also grade the answers with this model")
    flag("--results", metavar="FOLDER", help="where results are saved, and resumed from")
    flag("--fresh", action="store_true", help="ignore saved results")
    flag("--langsmith", action="store_true", help="log it as a LangSmith experiment")
    flag("--json", action="store_true", help="print the scores as JSON")
    _settings(command)


def _ui(command: argparse.ArgumentParser) -> None:
    flag = command.add_argument
    flag("--port", type=int, default=0, metavar="N", help="on loopback; by default, a free one")
    flag("--no-browser", action="store_true", help="only print the address")
    _settings(command)


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="treeseeker",
        description="Answers hard questions from the web and your files, with a quote for every "
        "claim.",
        epilog="Exit status: 0 answered or partial, 1 not found, 2 wrong usage, 3 failed.",
        allow_abbrev=False,
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)

    _ui(command("ui", "ask, check and correct on a page in your browser"))

    ask = command("ask", "research a question")
    ask.add_argument("question")
    ask.add_argument("--length", help="write a brief: short, page or long")
    ask.add_argument("--schema", metavar="FILE", help="a JSON Schema for the answer to fill")
    ask.add_argument("--continue", dest="follows", metavar="RUN", help="follow up on that run")
    _research(ask)

    check = command("check", "check each claim of a draft; exit status 1 if one is contradicted")
    check.add_argument("draft", metavar="TEXT_OR_FILE", help="the draft, or - for standard input")
    _research(check)

    _correct(command("correct", "correct a fact of a run, and redo only what rested on it"))

    refresh = command("refresh", "read a run's sources again, and repair what has changed")
    refresh.add_argument("run", metavar="RUN")
    _research(refresh)

    demo = command("demo", "watch it build on an outdated page, notice, and backtrack")
    _presentation(demo)

    _batch(command("batch", "research each row of a spreadsheet"))

    read = command("read", "print a file or page as the agent would see it")
    read.add_argument("target", metavar="PATH_OR_URL")
    read.add_argument("--json", action="store_true", help="print it as JSON")
    read.add_argument("--no-cache", action="store_true", default=None, help="fetch afresh")

    resume = command("resume", "go on with a run that was interrupted, or ran out of budget")
    resume.add_argument("run", metavar="RUN")
    _research(resume)

    show = command("show", "print a stored run's result")
    show.add_argument("run", metavar="RUN")
    show.add_argument("--format", type=str.lower, choices=["text", "html", "markdown", "json"])
    _presentation(show)

    runs = command("runs", "list or delete stored runs, and see or free the disk space used")
    runs.add_argument("--json", action="store_true", help="print the list as JSON")
    runs.add_argument(
        "--search", metavar="TEXT", help="list only runs with these words in question or answer"
    )
    runs.add_argument("--delete", nargs="+", metavar="RUN", help="delete these runs")
    runs.add_argument(
        "--delete-older-than", type=int, metavar="DAYS", help="delete the runs started before then"
    )
    runs.add_argument("--record", metavar="RUN", help="print all that is stored of it, as JSON")
    runs.add_argument("--usage", action="store_true", help="list what takes up disk space")
    runs.add_argument(
        "--prune", type=int, metavar="DAYS", help="remove indexes and cached pages of that age"
    )
    doctor = command("doctor", "show the settings in force, and try the model and the search")
    doctor.add_argument("--json", action="store_true", help="print the checks as JSON")
    _settings(doctor)
    _eval(command("eval", "score it, or a baseline, on a set of questions"))
    _settings(command("mcp", "serve it as a Model Context Protocol tool, over stdio"))
    return top
