"""A loopback server that speaks OpenAI's chat completions protocol, as Azure does too."""

import json
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

Body = dict[str, Any]


@dataclass(frozen=True)
class Response:
    content: str = ""
    """The message's text or, with a status of 400 or more, the error's."""
    status: int = 200
    code: str | None = None
    headers: dict[str, str] = field(default_factory=dict)
    finish_reason: str = "stop"
    delay: float = 0.0
    """Seconds before replying. Closing the server ends the wait."""
    cut: bool = False
    """Close the connection halfway through the body."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    """Either count is a quarter of the characters unless given."""
    hidden_tokens: int = 0
    cached_tokens: int = 0
    cache_writes: int = 0
    reasoning: str = ""
    """Thinking in a field of its own, which local servers count with the reply's tokens."""
    raw: str | None = None
    """The whole body, in place of one that follows the protocol."""


Reply = Callable[[Body], str | Response]


def in_turn(*replies: str | Response) -> Reply:
    """These replies in order, and the last one ever after."""
    left = list(replies)
    return lambda body: left.pop(0) if len(left) > 1 else left[0]


def schema_name(body: Body) -> str | None:
    """Which judgement a request asks for: plan, decide, extract and so on."""
    return body.get("response_format", {}).get("json_schema", {}).get("name")


class _Listener(ThreadingHTTPServer):
    request_queue_size = 512

    def handle_error(self, request, client_address):
        pass  # A client that hangs up is what several tests are about.


class OpenAIServer:
    """`with OpenAIServer(reply) as server`, where `reply` maps a request's body to its answer.

    An exception in `reply`, such as a failed assertion, is raised when the block ends.
    """

    base_path = "/v1"

    def __init__(self, reply: Reply, tls: ssl.SSLContext | None = None) -> None:
        self.reply = reply
        self._tls = tls
        self.requests: list[Body] = []
        self.paths: list[str] = []
        self.headers: list[dict[str, str]] = []
        self._errors: list[Exception] = []
        self._closing = threading.Event()

    def __enter__(self) -> Self:
        serve = self._serve

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self):
                serve(self)

            def log_message(self, *args):
                pass

        self._listener = _Listener(("127.0.0.1", 0), Handler)
        if self._tls:
            self._listener.socket = self._tls.wrap_socket(self._listener.socket, server_side=True)
        self.port = self._listener.server_port
        self.url = f"{'https' if self._tls else 'http'}://127.0.0.1:{self.port}{self.base_path}"
        threading.Thread(target=self._listener.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing.set()
        self._listener.shutdown()
        self._listener.server_close()
        if self._errors:
            raise self._errors[0]

    def _serve(self, handler: BaseHTTPRequestHandler) -> None:
        body = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        self.requests.append(body)
        self.paths.append(handler.path)
        self.headers.append({name.lower(): value for name, value in handler.headers.items()})
        try:
            response = self.refusal(handler.path, body) or self.reply(body)
        except Exception as error:  # noqa: BLE001  (raised again in __exit__)
            self._errors.append(error)
            response = Response("the test's reply failed", status=400)
        if isinstance(response, str):
            response = Response(response)
        self._closing.wait(response.delay)
        if response.raw is not None:
            data = response.raw.encode()
        elif response.status >= 400:
            data = json.dumps(self.error(response)).encode()
        else:
            read = response.input_tokens or len(json.dumps(self.prompt(body))) // 4
            written = response.output_tokens or len(response.content + response.reasoning) // 4 + 1
            data = json.dumps(self.success(body, response, read, written)).encode() + b"\n"
        with suppress(OSError):
            handler.send_response(response.status)
            headers = {"Content-Type": "application/json", "Content-Length": str(len(data))}
            for name, value in (headers | response.headers).items():
                handler.send_header(name, value)
            handler.end_headers()
            handler.wfile.write(data[: len(data) // 2] if response.cut else data)
        handler.close_connection = response.cut or self._closing.is_set()

    def refusal(self, path: str, body: Body) -> Response | None:
        """What the provider says to a request that never reaches its model."""
        return None

    def prompt(self, body: Body) -> object:
        return body["messages"]

    def error(self, response: Response) -> Body:
        error = {"message": response.content, "type": "invalid_request_error", "param": None}
        return {"error": error | {"code": response.code}}

    def success(self, body: Body, response: Response, read: int, written: int) -> Body:
        message = {"role": "assistant", "content": response.content}
        if response.reasoning:
            message["reasoning_content"] = response.reasoning
        return {
            "id": f"chatcmpl-{len(self.requests)}",
            "object": "chat.completion",
            "created": 0,
            "model": body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": response.finish_reason}],
            "usage": {
                "prompt_tokens": read,
                "completion_tokens": written + response.hidden_tokens,
                "total_tokens": read + written + response.hidden_tokens,
                "prompt_tokens_details": {
                    "cached_tokens": response.cached_tokens,
                    "cache_write_tokens": response.cache_writes,
                },
                "completion_tokens_details": {"reasoning_tokens": response.hidden_tokens},
            },
        }
