"""Keeps every model call of a run, so that the run can be resumed and one call replayed."""

import json
from dataclasses import replace

from nightdesk.models.protocol import Message, Reply, Request, ToolSpec
from nightdesk.privacy.labels import derive, fixed

MOST_REPLY_TOKENS = 24  # a reply shows early whether it follows a line


class Recorder:
    """Stands in for a model. It asks the real one only what is neither scripted nor on record.

    It says `scripted` while that is set, and answers side calls from `thoughts` unless that is None.
    """

    def __init__(self, model, path):
        self.model, self.path = model, path
        self.scripted, self.thoughts, self.run, self.sample = None, None, "", 0

    def __getattr__(self, name):
        return getattr(self.model, name)

    def complete(self, request, on_text=None):
        text, stop = (self.scripted, "done") if self.scripted is not None else self._answer(request)
        return Reply(Message("assistant", derive(text, *(message.content for message in request.messages))), stop)

    def _answer(self, request):
        if request.background and self.thoughts is not None:
            return json.dumps(self.thoughts.get(request.purpose)), "done"
        if request.schema is None:
            request = replace(request, max_tokens=MOST_REPLY_TOKENS)
        asked = {
            "model": self.model.name,
            "sample": self.sample,
            "messages": [[message.role, message.content.text] for message in request.messages],
            "tools": [[tool.name, tool.description, tool.parameters] for tool in request.tools],
            "schema": request.schema,
        }
        call = next((call for call in records(self.path) if all(call[key] == asked[key] for key in asked)), None)
        if call is None:
            reply = self.model.complete(request)
            call = {"run": self.run, "purpose": request.purpose, **asked}
            call |= {"max_tokens": request.max_tokens, "reply": reply.message.content.text, "stop": reply.stop}
            with self.path.open("a", encoding="utf-8") as file:
                file.write(json.dumps(call) + "\n")
        return call["reply"], call["stop"]


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()] if path.exists() else []


def replay(model, call):
    messages = tuple(Message(role, fixed(text)) for role, text in call["messages"])
    tools = tuple(ToolSpec(*tool) for tool in call["tools"])
    return model.complete(Request("replay", messages, tools, call["schema"], call["max_tokens"])).message.content.text
