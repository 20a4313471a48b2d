"""Begins a tool call in the model's own format, and holds the rest to the tool's schema."""

import json
from contextlib import closing

from nightdesk.models.backend_helpers import Json, parts_of
from nightdesk.models.incoming import Incoming
from nightdesk.models.protocol import Reply, Request, Usage
from nightdesk.models.tool_formats import call_opening
from nightdesk.privacy.gate.link import Link


def forced_call(link: Link, request: Request, chat: Json) -> Reply | None:
    """`chat` is the request in the chat format. None if this model's calls are not tagged JSON."""
    from xllamacpp import json_schema_to_grammar

    def post(path: str, body: Json) -> Json:
        with closing(link.stream(path, body, request.purpose, parts_of(request), request.stop_token)) as lines:
            return link.parse(b"".join(lines))

    (tool,) = request.tools
    prompt = post("/apply-template", chat)["prompt"]
    if '<tool_call>\n{"name"' not in prompt:
        return None
    grammar = json_schema_to_grammar(json.dumps({"additionalProperties": False, **tool.parameters}))
    # Tokenizers join what stands around the arguments to their braces, so the model must be the one to write it.
    # Denied its usual closing token, it runs on inside the last string.
    grammar = grammar.replace("\nstart: ", '\nstart: " " arguments "}\\n"\narguments: ', 1)
    body = {"prompt": prompt + call_opening(tool.name), "grammar": grammar, "n_predict": request.max_tokens}
    answer = post("/completion", body | {"temperature": 0})
    incoming = Incoming(request, None)
    incoming.add(answer["content"].rstrip().removesuffix("}"))
    usage = Usage(answer["tokens_evaluated"], answer["tokens_predicted"])
    return incoming.reply((), "cut" if answer["stop_type"] == "limit" else "done", usage)
