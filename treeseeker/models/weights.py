"""From the name of a local model to a GGUF file on disk, downloading and converting once."""

import json
import math
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from treeseeker.errors import ModelError, SettingsError
from treeseeker.network import check_environment, obstacle
from treeseeker.paths import expanded

DEFAULT_REPOSITORY = "HuggingFaceTB/SmolLM3-3B"
READY_BUILDS = {DEFAULT_REPOSITORY: "ggml-org/SmolLM3-3B-GGUF"}
"""llama.cpp's own conversions, which are a third of the download."""
PREFERRED_QUANTIZATIONS = ("q4_0", "q4_k_m", "q4_k_s", "q5_k_m", "q8_0")
DESCRIPTIONS = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "chat_template.jinja",
)
SHARD = re.compile(r"-\d{5}-of-\d{5}(?=\.gguf$)")
_CONVERTED_SHARE = 0.31
_WORKING_BYTES = 1.8e9
"""Beside the weights: the context, the cached prefixes and the program itself."""


def given_file(source: str) -> Path | None:
    """The GGUF file that `source` names, or None when it names a hub repository."""
    path = expanded(source)
    if path.is_file():
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise SettingsError(f"model: not a GGUF file: {path}")
        return path.resolve()
    if path.suffix == ".gguf":
        raise SettingsError(f"model: no such GGUF file: {path}")
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", source):
        raise SettingsError("model: local: takes a GGUF file or a hub repository, as owner/name")
    return None


def weights_on_disk(source: str, folder: Path) -> Path | None:
    return given_file(source) or _finished(_home(source, folder))


def weights_for(source: str, folder: Path) -> Path:
    """The GGUF file for `source`. Once it is in `folder`, no network is needed."""
    if file := weights_on_disk(source, folder):
        return file
    home = _home(source, folder)
    try:
        home.mkdir(parents=True, exist_ok=True)
        lock = FileLock(home / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print(f"Waiting for another process that is fetching {source}.", file=sys.stderr)
            lock.acquire()
        try:
            return _finished(home) or _fetch(source, home)
        finally:
            lock.release()
    except OSError as error:
        raise ModelError(f"cannot store {source} in {folder}: {error.strerror}") from None


def _home(repository: str, folder: Path) -> Path:
    return folder / repository.replace("/", "--")


def _finished(home: Path) -> Path | None:
    """A model in shards opens by its first, which `_fetch` makes sure is the last to arrive."""
    firsts = (f for f in home.rglob("*.gguf") if not SHARD.search(f.name) or "-00001-of-" in f.name)
    return min(firsts, default=None)


def _fetch(repository: str, home: Path) -> Path:
    check_environment()
    if repository in READY_BUILDS:
        with suppress(SettingsError):  # A mirror of the hub may serve only the publisher's.
            return _fetch(READY_BUILDS[repository], home)
    sizes = _listing(repository)
    if names := _best_gguf(sizes):
        size = sum(sizes[name] for name in names)
        _announce(repository, size, size)
        return [_download(repository, name, home) for name in sorted(names, reverse=True)][-1]

    from treeseeker.models.convert import convert, why_unconvertible

    names = [name for name in sizes if re.fullmatch(r"model[\w-]*\.safetensors", name)]
    if not names or not {"config.json", "tokenizer.json"} <= sizes.keys():
        raise SettingsError(f"model: {repository} has no GGUF file, nor safetensors to convert")
    config = _download(repository, "config.json")
    if reason := why_unconvertible(json.loads(config.read_text(encoding="utf-8"))):
        raise SettingsError(f"model: {repository} needs a GGUF build: {reason}")
    names = [name for name in DESCRIPTIONS if name in sizes] + names
    size = sum(sizes[name] for name in names)
    _announce(repository, size, size * _CONVERTED_SHARE)
    for name in names:
        _download(repository, name)
    partial = home / "converting"
    try:
        convert(config.parent, partial)
        return partial.replace(home / "model-q4_0.gguf")
    except (KeyError, IndexError, ValueError) as error:
        raise SettingsError(f"model: {repository} cannot be converted: {error!r}") from None
    finally:
        partial.unlink(missing_ok=True)


def _best_gguf(sizes: dict[str, int]) -> list[str]:
    """The file, or the shards, of the quantization that suits a CPU best."""
    builds: dict[str, list[str]] = {}
    for name in sizes:
        # An mmproj file is a vision adapter, and an imatrix file holds statistics.
        if name.endswith(".gguf") and not re.search(r"mmproj|imatrix\.gguf", name.lower()):
            builds.setdefault(SHARD.sub("", name).lower(), []).append(name)
    for quantization in PREFERRED_QUANTIZATIONS:
        for build, names in builds.items():
            if build.endswith(f"{quantization}.gguf"):
                return names
    return min(builds.values(), key=lambda names: sum(sizes[n] for n in names), default=[])


def _announce(repository: str, size: int, loaded: float) -> None:
    print(
        f"Downloading {repository} ({size / 1e9:.1f} GB, once). It needs about "
        f"{math.ceil((loaded + _WORKING_BYTES) / 1e9)} GB of memory. To use another model instead, "
        "set OPENAI_API_KEY, or pass --model ollama:NAME or --model local:FILE.gguf.",
        file=sys.stderr,
    )


def _listing(repository: str) -> dict[str, int]:
    from huggingface_hub import RepoFile, list_repo_tree

    try:
        entries = list(list_repo_tree(repository, recursive=True))
    except Exception as error:  # noqa: BLE001  (see _hub_problem)
        raise _hub_problem(repository, error) from None
    return {entry.path: entry.size for entry in entries if isinstance(entry, RepoFile)}


def _download(repository: str, name: str, into: Path | None = None) -> Path:
    """The hub's client draws the progress bar, resumes, and renames only a whole file."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(repository, name, local_dir=into))
    except Exception as error:  # noqa: BLE001  (see _hub_problem)
        raise _hub_problem(repository, error) from None


def _hub_problem(repository: str, error: Exception) -> Exception:
    """The hub's client lets its transports' errors through, and they share no base class."""
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404):
        return SettingsError(
            f"model: the hub has no repository {repository} that you may read "
            "(a gated one needs HF_TOKEN)"
        )
    if found := obstacle(error, os.environ.get("HF_ENDPOINT", "https://huggingface.co")):
        return ModelError(f"cannot download {repository}: {found}")
    cause = getattr(error, "strerror", None) or type(error).__name__
    return ModelError(
        f"cannot download {repository} ({cause}): try again, or pass --model local:FILE.gguf"
    )
