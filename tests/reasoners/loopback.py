"""Model servers on loopback that give scripted replies, for tests that go through a real SDK."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "loopback-dummy-key"
INPUT_TOKENS, OUTPUT_TOKENS = 1000, 100
PASSED = ("check", {"passed": True})


@dataclass(frozen=True)
class Http:
    """A reply sent exactly as given, after `delay` seconds."""

    status: int = 200
    body: dict | str = ""
    headers: dict = field(default_factory=dict)
    delay: float = 0


class OpenAI:
    model = "openai-chat:scripted"

    def environment(self, url):
        return {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": KEY}

    def reply(self, request, text, calls, cut_off=False):
        tool_calls = [
            {"id": f"call_{n}", "type": "function", "function": {"name": tool, "arguments": as_text(arguments)}}
            for n, (tool, arguments) in enumerate(calls)
        ]
        message = {"role": "assistant", "content": text, "tool_calls": tool_calls or None}
        finish = "length" if cut_off else "tool_calls" if calls else "stop"
        usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
        body = {
            "id": "reply",
            "object": "chat.completion",
            "created": 1750000000,
            "model": request["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {**usage, "total_tokens": sum(usage.values())},
        }
        return Http(body=body)


def as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, replies, protocol, verdicts=()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.id = protocol.model
        # Loading the system's certificates takes longer than the call itself, and loopback needs none.
        self.environment = {"SSL_CERT_FILE": ""} | protocol.environment(self.url)
        self.requests, self.reviews = [], []
        self._verdicts = iter(verdicts)
        self.closing = threading.Event()
        self._replies = iter(replies)
        self._protocol = protocol

    def side_answer(self, path):
        """To a request that is not for the model."""
        return getattr(self._protocol, "side_answer", lambda path: None)(path)

    def answer(self, request):
        if "Give your verdict on the draft." in json.dumps(request):
            self.reviews.append(request)
            reply = next(self._verdicts, PASSED)
        else:
            self.requests.append(request)
            reply = next(self._replies, Http(400, {"error": {"message": "The script has no more replies."}}))
        if callable(reply):
            reply = reply(request)
        if isinstance(reply, Http):
            return reply
        if isinstance(reply, str):
            return self._protocol.reply(request, reply, [])
        calls = reply if isinstance(reply, list) else [reply]
        if "tools" in request or "toolConfig" in request:
            return self._protocol.reply(request, None, calls)
        tool, arguments = calls[0]
        return self._protocol.reply(request, json.dumps({"call": {"tool": tool, "arguments": arguments}}), [])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(self.server.side_answer(self.path) or self.server.answer(body))

    def do_GET(self):
        self._send(self.server.side_answer(self.path) or Http(404))

    def _send(self, reply):
        if self.server.closing.wait(reply.delay):
            return
        body = as_text(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def scripted_model(replies, protocol=None, verdicts=()):
    """Serve `replies` in order, by default as an OpenAI-compatible server.

    A reply is a (tool, arguments) pair, a list of pairs, plain text, an `Http`, or a function that takes the request's
    body and returns one of those. The server has `id` (for --model), `environment` and `requests` (the bodies so far).
    A request for a review goes to `reviews` instead, and gets the next of `verdicts`, or else a pass.
    """
    with ScriptedModel(replies, protocol or OpenAI(), verdicts) as server:
        thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
        thread.start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
            thread.join()
