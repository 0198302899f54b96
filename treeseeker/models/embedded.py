"""The embedded model: llama.cpp inside this process, as a LangChain chat model."""

import asyncio
import json
import os
import re
import secrets
import threading
from pathlib import Path
from typing import Any

import httpx
from langchain_core.callbacks import AsyncCallbackManagerForLLMRun, CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult

from treeseeker.errors import ModelError
from treeseeker.models.grammar import gbnf_grammar, llguidance_grammar

PREFIX_CACHE_MIB = 1200
"""The default model takes 0.07 MiB a token, so this keeps a dozen of its prompts."""


class _Runtime:
    def __init__(self, server: Any, key: str) -> None:
        self.server, self._key = server, key
        with httpx.Client(**self.client_options()) as client:
            reply = client.post("/tokenize", json={"content": "{", "with_pieces": True})
        self.pads_text = [token["piece"] for token in reply.json()["tokens"]] != ["{"]
        """Whether the tokenizer puts a space before any text, as SentencePiece does."""

    def client_options(self) -> dict[str, Any]:
        # Calls go through the server's loopback port rather than its blocking Python methods,
        # because closing a connection is what cancels a call. Without trust_env no proxy sees
        # them, and with no TLS to verify no certificates are loaded on the event loop.
        return {
            "base_url": self.server.listening_address,
            "headers": {"Authorization": f"Bearer {self._key}"},
            "timeout": None,
            "trust_env": False,
            "verify": False,
        }


_runtimes: dict[tuple[Path, int], _Runtime] = {}
_loading = threading.Lock()


def _runtime(path: Path, context: int) -> _Runtime:
    with _loading:
        if (path, context) not in _runtimes:
            _runtimes[path, context] = _start(path, context)
        return _runtimes[path, context]


def _start(path: Path, context: int) -> _Runtime:
    # Threads that spin while they wait make a call ten times slower when a core is taken.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    import loky  # type: ignore[import-untyped]
    import xllamacpp  # type: ignore[import-untyped]

    key = secrets.token_urlsafe()
    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [key]
    params.ui = params.endpoint_slots = params.warmup = params.fit_params = False
    params.verbosity = -1
    # With one slot the server takes calls one at a time, whichever run or loop they come from.
    params.n_parallel, params.n_ctx, params.cache_ram_mib = 1, context, PREFIX_CACHE_MIB
    # llama.cpp counts the host's cores, of which a container may be allowed only a few.
    if (usable := loky.cpu_count()) < (os.cpu_count() or 1):
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = usable
    # A cancelled call ends with its batch, and larger batches are no faster on a CPU.
    params.n_batch = params.n_ubatch = 128
    # The weights are repacked for the CPU, so a mapped file would be resident a second time.
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    # On a CPU, flash attention reads no faster and writes a third slower.
    params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    try:
        return _Runtime(xllamacpp.Server(params), key)
    except RuntimeError:
        raise ModelError(
            f"cannot load {path}: it is damaged, of an unknown architecture, or too large"
        ) from None


class EmbeddedChatModel(BaseChatModel):
    """Greedy replies from a GGUF file. A call takes `max_tokens`, and a `json_schema` to obey."""

    path: Path
    context: int = 4096

    @property
    def _llm_type(self) -> str:
        return "treeseeker-embedded"

    def load(self) -> None:
        """Load the weights now rather than at the first call. A process does it once."""
        _runtime(self.path, self.context)

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult:
        runtime = _runtime(self.path, self.context)
        with httpx.Client(**runtime.client_options()) as client:
            body = _body(runtime, messages, stop, kwargs)
            return _result(client.post("/v1/chat/completions", json=body))

    async def _agenerate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: AsyncCallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult:
        runtime = _runtimes.get((self.path, self.context)) or await asyncio.to_thread(
            _runtime, self.path, self.context
        )
        async with httpx.AsyncClient(**runtime.client_options()) as client:
            body = _body(runtime, messages, stop, kwargs)
            return _result(await client.post("/v1/chat/completions", json=body))


def _body(
    runtime: _Runtime, messages: list[BaseMessage], stop: list[str] | None, options: dict[str, Any]
) -> dict[str, Any]:
    body = {
        "messages": convert_to_openai_messages(messages),
        "max_tokens": options.get("max_tokens", 512),
        "stop": stop or [],
        "temperature": 0,
        "samplers": ["temperature"],
    }
    if options.get("logprobs"):
        body |= {"logprobs": True, "top_logprobs": 1}
    if schema := options.get("json_schema"):
        grammar = gbnf_grammar if runtime.pads_text else llguidance_grammar
        body["grammar"] = grammar(schema, _gap(messages))
        # The grammar leaves a reasoning model no place to think in.
        body["chat_template_kwargs"] = {"enable_thinking": False}
    return body


def _gap(messages: list[BaseMessage]) -> str:
    """JSON is spaced like the prompt's examples, because a small model copies their tokens."""
    example = next((m.text for m in messages if isinstance(m, AIMessage)), "")
    return "" if re.match(r'\{"\w+":\S', example) else " "


def _result(response: httpx.Response) -> ChatResult:
    if response.is_error:
        raise httpx.HTTPStatusError(response.text, request=response.request, response=response)
    reply = json.loads(response.content.decode(errors="replace"))
    choice, usage = reply["choices"][0], reply["usage"]
    message = AIMessage(
        choice["message"]["content"] or "",
        response_metadata={name: choice.get(name) for name in ("finish_reason", "logprobs")},
        usage_metadata={
            "input_tokens": usage["prompt_tokens"],
            "output_tokens": usage["completion_tokens"],
            "total_tokens": usage["total_tokens"],
            "input_token_details": {"cache_read": reply["timings"]["cache_n"]},
        },
    )
    return ChatResult(generations=[ChatGeneration(message=message)])
