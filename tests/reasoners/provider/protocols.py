"""How each provider words a reply and an error on the wire."""

import json

import certifi

from tests.reasoners.loopback import INPUT_TOKENS, KEY, OUTPUT_TOKENS, Http, OpenAI, as_text

NO_WAIT = {"Retry-After": "0"}


class OpenAIChat(OpenAI):
    model = "openai-chat:gpt-4o"
    overflow = Http(400, {"error": {"code": "context_length_exceeded", "message": "Too long."}})

    def error(self, status, message):
        return Http(status, {"error": {"message": message}}, NO_WAIT)


class Ollama(OpenAIChat):
    model = "ollama:qwen3"

    def environment(self, url):
        return {"OLLAMA_BASE_URL": f"{url}/v1", "OLLAMA_API_KEY": KEY}


class Vllm(OpenAIChat):
    model = "vllm:local"
    overflow = Http(400, {"error": {"message": "This model's maximum context length is 4096 tokens."}})

    def environment(self, url):
        return {"VLLM_BASE_URL": f"{url}/v1", "VLLM_API_KEY": KEY}


class LlamaCpp(OpenAIChat):
    model = "openai-chat:local"
    overflow = Http(400, {"error": {"code": 400, "type": "exceed_context_size_error", "message": "Too long."}})


class OpenAIResponses(OpenAIChat):
    model = "openai:gpt-4o"

    def reply(self, request, text, calls):
        content = [{"type": "output_text", "text": text, "annotations": []}]
        said = [{"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content}]
        called = [
            {"type": "function_call", "id": f"f{n}", "call_id": f"c{n}", "name": tool, "arguments": as_text(arguments)}
            for n, (tool, arguments) in enumerate(calls)
        ]
        usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
        head = {"id": "r", "object": "response", "created_at": 1750000000, "model": "gpt-4o", "status": "completed"}
        return Http(body={**head, "output": called or said, "usage": usage})


class Anthropic:
    model = "anthropic:claude-sonnet-4-5"

    def environment(self, url):
        return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY}

    def reply(self, request, text, calls):
        blocks = [
            {"type": "tool_use", "id": f"t{n}", "name": tool, "input": args} for n, (tool, args) in enumerate(calls)
        ]
        message = {
            "id": "m",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": blocks or [{"type": "text", "text": text}],
            "stop_reason": "tool_use" if calls else "end_turn",
            "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
        }
        return self._stream(message) if request.get("stream") else Http(body=message)

    def _stream(self, message):
        events = [{"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}]
        for index, block in enumerate(message["content"]):
            events.append({"type": "content_block_start", "index": index, "content_block": block})
            events.append({"type": "content_block_stop", "index": index})
        delta = {"stop_reason": message["stop_reason"]}
        events += [{"type": "message_delta", "delta": delta, "usage": message["usage"]}, {"type": "message_stop"}]
        body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        return Http(body=body, headers={"Content-Type": "text/event-stream"})

    def error(self, status, message):
        kinds = {400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error"}
        error = {"type": kinds.get(status, "rate_limit_error"), "message": message}
        return Http(status, {"type": "error", "error": error}, NO_WAIT)

    @property
    def overflow(self):
        return self.error(400, "prompt is too long: 250000 tokens > 200000 maximum")


class Google:
    model = "google:gemini-2.5-flash"

    def environment(self, url):
        """Its SDK will not start without certificates."""
        return {"GOOGLE_GEMINI_BASE_URL": url, "GOOGLE_API_KEY": KEY, "SSL_CERT_FILE": certifi.where()}

    def reply(self, request, text, calls):
        parts = [{"functionCall": {"name": tool, "args": arguments}} for tool, arguments in calls] or [{"text": text}]
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
        usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
        return Http(body={"candidates": [candidate], "usageMetadata": usage, "modelVersion": "gemini-2.5-flash"})

    def error(self, status, message):
        kinds = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}
        return Http(status, {"error": {"code": status, "status": kinds[status], "message": message}}, NO_WAIT)

    @property
    def overflow(self):
        return self.error(400, "The input token count (9) exceeds the maximum number of tokens allowed (8).")


class Bedrock:
    model = "bedrock:us.anthropic.claude-sonnet-4-5-20250929-v1:0"

    def environment(self, url):
        return {
            "AWS_ENDPOINT_URL": url,
            "AWS_ACCESS_KEY_ID": "loopback-dummy-id",
            "AWS_SECRET_ACCESS_KEY": KEY,
            "AWS_DEFAULT_REGION": "us-east-1",
        }

    def reply(self, request, text, calls):
        uses = [
            {"toolUse": {"toolUseId": f"t{n}", "name": tool, "input": args}} for n, (tool, args) in enumerate(calls)
        ]
        usage = {"inputTokens": INPUT_TOKENS, "outputTokens": OUTPUT_TOKENS}
        body = {
            "output": {"message": {"role": "assistant", "content": uses or [{"text": text}]}},
            "stopReason": "tool_use" if calls else "end_turn",
            "usage": {**usage, "totalTokens": sum(usage.values())},
        }
        return Http(body=body)

    def error(self, status, message):
        kinds = {400: "Validation", 401: "UnrecognizedClient", 404: "ResourceNotFound", 429: "Throttling"}
        return Http(status, {"message": message}, {"x-amzn-ErrorType": f"{kinds[status]}Exception", **NO_WAIT})

    @property
    def overflow(self):
        return self.error(400, "Input is too long for requested model.")


SDKS = (OpenAIChat(), Anthropic(), Google(), Bedrock())
EVERY = (*SDKS, OpenAIResponses(), Ollama(), Vllm(), LlamaCpp())
