"""A scripted model server on loopback, speaking Ollama's, OpenAI's and Anthropic's protocols."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

NAME = "scripted:7b"


@dataclass
class Calls:
    """A reply that calls one tool."""

    name: str
    arguments: dict = field(default_factory=dict)


class ScriptedModel:
    """`reply` is a text, a dict (sent as JSON), `Calls`, a list of these used in order, or a function of the request."""

    def __init__(self):
        self.reply = "Noted."
        self.requests = []
        self.status = 200
        self.cut = False
        self.capabilities = ["completion", "tools"]
        self.listing = {}  # more fields for the model's description, such as remote_host
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def saw(self, text):
        return (
            json.dumps(text.lower(), ensure_ascii=False)[1:-1] in json.dumps(self.requests, ensure_ascii=False).lower()
        )

    @property
    def last_prompt(self):
        return json.dumps(self.requests[-1], ensure_ascii=False)

    def next_reply(self, request):
        reply = self.reply
        if isinstance(reply, list):
            reply = reply.pop(0) if reply else "Done."
        reply = reply(request) if callable(reply) else reply
        return json.dumps(reply) if isinstance(reply, dict) else reply

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def handle(self):
        with suppress(ConnectionError):  # the client may hang up, or be killed
            super().handle()

    def answer(self, body, media_type="application/json", status=200):
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def description(self):
        model = self.server.model
        return {
            "name": NAME,
            "model": NAME,
            "details": {"parameter_size": "7B"},
            "capabilities": model.capabilities,
            "model_info": {"general.architecture": "llama", "llama.context_length": 16384},
            **model.listing,
        }

    def do_GET(self):
        if self.path == "/v1/models":
            return self.answer({"data": [{"id": NAME}]})
        return self.answer({"version": "0.24.0"} if self.path == "/api/version" else {"models": [self.description()]})

    def do_POST(self):
        model, request = self.server.model, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            return self.answer(self.description())
        model.requests.append(request)
        if model.status != 200:
            return self.answer({"error": "scripted failure"}, status=model.status)
        speak = {"/api/chat": self.as_ollama, "/v1/chat/completions": self.as_openai}.get(self.path, self.as_anthropic)
        return speak(request, model.next_reply(request), model.cut)

    def as_ollama(self, request, reply, cut):
        message = {"role": "assistant", "content": "" if isinstance(reply, Calls) else reply}
        if isinstance(reply, Calls):
            message["tool_calls"] = [{"function": {"name": reply.name, "arguments": reply.arguments}}]
        end = {"done": True, "done_reason": "length" if cut else "stop", "prompt_eval_count": 100, "eval_count": 10}
        self.answer(json.dumps({"message": message, **end}) + "\n", "application/x-ndjson")

    def as_openai(self, request, reply, cut):
        streamed = request.get("stream")
        message = {"role": "assistant", "content": None if isinstance(reply, Calls) else reply}
        if isinstance(reply, Calls):
            function = {"name": reply.name, "arguments": json.dumps(reply.arguments)}
            message["tool_calls"] = [{"index": 0, "id": "call_1", "type": "function", "function": function}]
        said = {"delta" if streamed else "message": message}
        body = {"id": "scripted", "choices": [{"index": 0, **said, "finish_reason": "length" if cut else "stop"}]}
        if not streamed:
            return self.answer(body)
        return self.answer(f"data: {json.dumps(body)}\n\ndata: [DONE]\n\n", "text/event-stream")

    def as_anthropic(self, request, reply, cut):
        if isinstance(reply, Calls):
            block = {"type": "tool_use", "id": "toolu_1", "name": reply.name, "input": reply.arguments}
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
        else:
            block, empty, delta = {"type": "text", "text": reply}, {"text": ""}, {"type": "text_delta", "text": reply}
        stop = {"stop_reason": "max_tokens" if cut else "tool_use" if isinstance(reply, Calls) else "end_turn"}
        usage = {"input_tokens": 100, "output_tokens": 10}
        head = {"id": "msg_scripted", "type": "message", "role": "assistant", "model": request["model"], "usage": usage}
        if not request.get("stream"):
            return self.answer({**head, **stop, "content": [block]})
        events = {
            "message_start": {"message": {**head, "content": []}},
            "content_block_start": {"index": 0, "content_block": block | empty},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": stop, "usage": usage},
            "message_stop": {},
        }
        stream = "".join(
            f"event: {kind}\ndata: {json.dumps({'type': kind, **rest})}\n\n" for kind, rest in events.items()
        )
        return self.answer(stream, "text/event-stream")
