"""Fetching and converting weights, with a folder standing in for the hub."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import gguf
import huggingface_hub
import numpy as np
import pytest

from tests.models.tiny_llama import write_tiny_llama
from treeseeker.errors import ModelError, SettingsError
from treeseeker.models import convert
from treeseeker.models.weights import DEFAULT_REPOSITORY, READY_BUILDS, weights_for

READY = READY_BUILDS[DEFAULT_REPOSITORY]


class RefusedError(Exception):
    def __init__(self, status):
        self.response = SimpleNamespace(status_code=status)


class Hub:
    """Every repository is `folder`, but for those in `others`: another folder, or a refusal."""

    def __init__(self, folder):
        self.folder, self.fetched, self.others = folder, [], {}
        folder.mkdir()

    def _open(self, repository):
        found = self.others.get(repository, self.folder)
        if isinstance(found, Exception):
            raise found
        return found

    def list(self, repository, recursive):
        files = sorted(self._open(repository).iterdir())
        return [huggingface_hub.RepoFile(path=f.name, size=f.stat().st_size, oid="") for f in files]

    def download(self, repository, name, local_dir):
        self.fetched.append(name)
        file = self._open(repository) / name
        return shutil.copy(file, local_dir) if local_dir else file


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub(tmp_path / "hub")
    monkeypatch.setattr(huggingface_hub, "list_repo_tree", hub.list)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", hub.download)
    return hub


def test_converted_weights_keep_their_values_with_rotary_rows_interleaved(hub, tmp_path):
    source = write_tiny_llama(hub.folder)
    file = gguf.GGUFReader(weights_for("a/b", tmp_path / "models"))
    tensors = {t.name: gguf.dequantize(t.data, t.tensor_type) for t in file.tensors}
    values, keys = (source[f"model.layers.0.self_attn.{n}_proj.weight"].astype("f4") for n in "vk")
    assert len(tensors) == len(source)
    assert np.allclose(tensors["blk.0.attn_v.weight"], values, atol=0.45)
    assert np.allclose(tensors["blk.0.attn_k.weight"][:4], keys[[0, 16, 1, 17]], atol=0.45)


def test_weights_are_announced_and_fetched_once_however_many_ask(hub, tmp_path, capsys):
    write_tiny_llama(hub.folder)
    with ThreadPoolExecutor() as pool:
        files = set(pool.map(weights_for, ["a/b"] * 3, [tmp_path / "models"] * 3))
    shutil.rmtree(hub.folder)
    assert files == {weights_for("a/b", tmp_path / "models")}
    assert hub.fetched.count("model.safetensors") == 1
    out, err = capsys.readouterr()
    assert out == "" and err.count("GB, once") == 1 and "OPENAI_API_KEY" in err


def test_an_interrupted_conversion_leaves_no_model_behind(hub, tmp_path, monkeypatch):
    def interrupt(*args):
        raise KeyboardInterrupt

    write_tiny_llama(hub.folder)
    monkeypatch.setattr(convert, "_quantized", interrupt)
    with pytest.raises(KeyboardInterrupt):
        weights_for("a/b", tmp_path / "models")
    assert {file.name for file in (tmp_path / "models" / "a--b").iterdir()} <= {"lock"}


def test_another_architecture_is_refused_before_its_weights_are_fetched(hub, tmp_path):
    write_tiny_llama(hub.folder, model_type="qwen3")
    with pytest.raises(SettingsError, match=r"needs a GGUF build.*qwen3"):
        weights_for("a/b", tmp_path / "models")
    assert hub.fetched == ["config.json"]


@pytest.mark.parametrize(
    ("offered", "fetched"),
    [
        (["m-F16", "m-Q4_K_M", "m-Q8_0", "mmproj-Q4_0"], ["m-Q4_K_M"]),
        (["m-IQ3", "m-longer-F16"], ["m-IQ3"]),
        (
            ["m-q4_0-00001-of-00002", "m-q4_0-00002-of-00002"],
            ["m-q4_0-00002-of-00002", "m-q4_0-00001-of-00002"],
        ),
    ],
)
def test_one_build_of_a_gguf_repository_is_fetched(hub, tmp_path, offered, fetched):
    for name in offered:
        (hub.folder / f"{name}.gguf").write_text(name)
    for _ in range(2):
        assert weights_for("a/b", tmp_path / "models").stem == fetched[-1]
    assert hub.fetched == [f"{name}.gguf" for name in fetched]


def test_a_hub_out_of_reach_gives_one_line_with_a_way_out(tmp_path, monkeypatch):
    def unreachable(*args, **kwargs):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "list_repo_tree", unreachable)
    with pytest.raises(ModelError, match=r"cannot download a/b.*local:FILE"):
        weights_for("a/b", tmp_path / "models")


def test_the_default_model_is_taken_ready_made_where_the_hub_serves_that(hub, tmp_path):
    write_tiny_llama(hub.folder, model_type="smollm3")
    hub.others[READY] = ready = tmp_path / "ready"
    ready.mkdir()
    for name in ("m-f16.gguf", "m-Q4_K_M.gguf"):
        (ready / name).write_text(name)
    for _ in range(2):
        assert weights_for(DEFAULT_REPOSITORY, tmp_path / "models").name == "m-Q4_K_M.gguf"
    assert hub.fetched == ["m-Q4_K_M.gguf"]


@pytest.mark.parametrize("status", [401, 403, 404])
def test_where_the_ready_build_is_refused_the_publishers_is_converted(
    hub, tmp_path, capsys, status
):
    source = write_tiny_llama(hub.folder, model_type="smollm3")
    hub.others[READY] = RefusedError(status)
    file = gguf.GGUFReader(weights_for(DEFAULT_REPOSITORY, tmp_path / "models"))
    assert file.fields["general.architecture"].contents() == "smollm3"
    assert file.fields["smollm3.block_count"].contents() == 1
    assert file.fields["tokenizer.ggml.pre"].contents() == "smaug-bpe"
    assert len(file.tensors) == len(source)
    assert re.findall(r"Downloading (\S+)", capsys.readouterr().err) == [DEFAULT_REPOSITORY]


def test_a_passing_fault_of_the_hub_does_not_start_the_larger_download(hub, tmp_path):
    write_tiny_llama(hub.folder, model_type="smollm3")
    hub.others[READY] = RefusedError(503)
    with pytest.raises(ModelError, match="try again"):
        weights_for(DEFAULT_REPOSITORY, tmp_path / "models")
    assert hub.fetched == []


def test_the_earlier_default_can_still_be_named(hub, tmp_path):
    write_tiny_llama(hub.folder)
    hub.others = dict.fromkeys([READY, DEFAULT_REPOSITORY], RefusedError(503))
    file = gguf.GGUFReader(weights_for("HuggingFaceTB/SmolLM2-1.7B-Instruct", tmp_path / "models"))
    assert file.fields["general.architecture"].contents() == "llama"


@pytest.mark.parametrize(("name", "shrinks"), [("m-Q4_0.gguf", False), ("model.safetensors", True)])
def test_size_and_memory_are_announced_before_any_weights_are_fetched(
    hub, tmp_path, monkeypatch, capsys, name, shrinks
):
    def download(repository, wanted, local_dir):
        if wanted == name:
            raise KeyboardInterrupt
        return hub.download(repository, wanted, local_dir)

    write_tiny_llama(hub.folder)
    sizes = {"config.json": 1, "tokenizer.json": 1, name: 20_000_000_000}
    listed = [huggingface_hub.RepoFile(path=path, size=n, oid="") for path, n in sizes.items()]
    monkeypatch.setattr(huggingface_hub, "list_repo_tree", lambda *args, **kwargs: listed)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(KeyboardInterrupt):
        weights_for("a/b", tmp_path / "models")
    said = re.search(r"a/b \(20\.0 GB, once\).* (\d+) GB of memory", capsys.readouterr().err)
    assert 5 < int(said[1]) < 20 if shrinks else int(said[1]) > 20
