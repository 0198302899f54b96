"""Loopback servers for particular providers. They take what `OpenAIServer` takes."""

import json
from urllib.parse import parse_qs, urlsplit

from tests.servers.openai import Body, OpenAIServer, Response

THOUGHT = 'Perhaps {"city": "Rome", "passage": 2}, which is longer, and wrong.'


class AnthropicServer(OpenAIServer):
    base_path = ""

    def error(self, response: Response) -> Body:
        kinds = {401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error"}
        kind = kinds.get(response.status, "invalid_request_error")
        return {"type": "error", "error": {"type": kind, "message": response.content}}

    def success(self, body: Body, response: Response, read: int, written: int) -> Body:
        block: Body = {"type": "text", "text": response.content}
        if tools := body.get("tools"):
            arguments = json.loads(response.content)
            block = {"type": "tool_use", "id": "t1", "name": tools[0]["name"], "input": arguments}
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [{"type": "thinking", "thinking": THOUGHT, "signature": "s"}, block],
            "stop_reason": {"stop": "end_turn", "length": "max_tokens"}[response.finish_reason],
            "usage": {
                "input_tokens": read - response.cached_tokens - response.cache_writes,
                "cache_creation_input_tokens": response.cache_writes,
                "cache_creation": {
                    "ephemeral_5m_input_tokens": response.cache_writes,
                    "ephemeral_1h_input_tokens": 0,
                },
                "cache_read_input_tokens": response.cached_tokens,
                "output_tokens": written + response.hidden_tokens,
            },
        }


class GeminiServer(OpenAIServer):
    base_path = ""

    def prompt(self, body: Body) -> object:
        return body["contents"]

    def error(self, response: Response) -> Body:
        states = {401: "UNAUTHENTICATED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}
        details = []
        if response.code:
            violations = [{"quotaId": response.code}]
            details = [
                {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": violations},
                {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "36s"},
            ]
        state = states.get(response.status, "INVALID_ARGUMENT")
        error = {"code": response.status, "message": response.content, "status": state}
        return {"error": error | {"details": details}}

    def success(self, body: Body, response: Response, read: int, written: int) -> Body:
        parts = [{"text": THOUGHT, "thought": True}, {"text": response.content}]
        ending = {"stop": "STOP", "length": "MAX_TOKENS"}[response.finish_reason]
        return {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": ending}],
            "usageMetadata": {
                "promptTokenCount": read,
                "candidatesTokenCount": written,
                "thoughtsTokenCount": response.hidden_tokens,
                "totalTokenCount": read + written + response.hidden_tokens,
            },
        }


class OllamaServer(OpenAIServer):
    base_path = ""

    def error(self, response: Response) -> Body:
        return {"error": response.content}

    def success(self, body: Body, response: Response, read: int, written: int) -> Body:
        thinking = response.reasoning or THOUGHT
        return {
            "model": body["model"],
            "message": {"role": "assistant", "content": response.content, "thinking": thinking},
            "done": True,
            "done_reason": response.finish_reason,
            "prompt_eval_count": read,
            "eval_count": written + response.hidden_tokens,
        }


class LMStudioServer(OpenAIServer):
    """Serves a thinking model, whose thinking is what a schema is applied to."""

    def refusal(self, path: str, body: Body) -> Response | None:
        if path != "/v1/chat/completions":
            message = f"Unexpected endpoint or method. (POST {path}). Returning 200 anyway"
            return Response(raw=json.dumps({"error": message}))
        if body.get("response_format", {}).get("type") == "json_object":
            return Response("'response_format.type' must be 'json_schema' or 'text'", 400)
        return None

    def error(self, response: Response) -> Body:
        return {"error": response.content}

    def success(self, body: Body, response: Response, read: int, written: int) -> Body:
        reply = super().success(body, response, read, written)
        message = reply["choices"][0]["message"]
        if "response_format" in body:
            message |= {"content": "", "reasoning_content": response.content}
        else:
            message["reasoning_content"] = THOUGHT
        return reply


class AzureResponsesServer(OpenAIServer):
    """An Azure deployment of a model that only the Responses API serves."""

    base_path = ""

    def refusal(self, path: str, body: Body) -> Response | None:
        url = urlsplit(path)
        if url.path.endswith("/chat/completions"):
            message = "The chatCompletion operation does not work with the specified model."
            return Response(message, 400, "OperationNotSupported")
        if url.path != "/openai/responses":
            return Response("Resource not found", 404)
        if parse_qs(url.query)["api-version"][0] < "2025-03-01-preview":
            message = "Responses API is enabled only for api-version 2025-03-01-preview and later"
            return Response(message, 400, "BadRequest")
        if "temperature" in body:
            return Response("Unsupported parameter: 'temperature' is not supported.", 400)
        return None

    def prompt(self, body: Body) -> object:
        return body["input"]

    def success(self, body: Body, response: Response, read: int, written: int) -> Body:
        is_cut = response.finish_reason == "length"
        output: list[Body] = [{"type": "reasoning", "id": "rs_1", "summary": []}]
        if response.content:
            text = {"type": "output_text", "text": response.content, "annotations": []}
            output.append({"type": "message", "id": "m_1", "role": "assistant", "content": [text]})
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 0,
            "model": body["model"],
            "status": "incomplete" if is_cut else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if is_cut else None,
            "error": None,
            "output": output,
            "usage": {
                "input_tokens": read,
                "output_tokens": written + response.hidden_tokens,
                "total_tokens": read + written + response.hidden_tokens,
                "input_tokens_details": {"cached_tokens": response.cached_tokens},
                "output_tokens_details": {"reasoning_tokens": response.hidden_tokens},
            },
        }
