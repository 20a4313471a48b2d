"""The tools of the MCP servers named in the settings. A server runs only in a turn that uses it."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import lru_cache, partial
from typing import Any

from nightdesk.embedding import LoadEncoder
from nightdesk.errors import NightdeskError
from nightdesk.language.words import content_words
from nightdesk.models.protocol import ToolSpec
from nightdesk.notices import warn
from nightdesk.privacy.gate.gate import Gate
from nightdesk.privacy.gate.mcp_client import Connection
from nightdesk.privacy.labels import Labelled, Origin, kept_private, with_labels
from nightdesk.recall.vector_cache import cached_vectors
from nightdesk.store.mind import Mind
from nightdesk.store.settings.tools import Server
from nightdesk.tools.tool import Context, Tool, spelt

Listed = Mapping[str, Any]

_STATE = "server-tools"
_LISTED_FOR_SECONDS = 24 * 3600
_RETRY_SECONDS = 600
_MOST_OFFERED = 4
_ALIKE = 0.35


def _listing(mind: Mind, gate: Gate, server: Server) -> list[Listed]:
    """Kept for a day, so that a plain turn starts no server."""
    key, now = hashlib.sha256(repr(server).encode()).hexdigest(), mind.clock.now().timestamp()
    known: dict[str, Any] = mind.state.read(_STATE, dict[str, Any]()).get(server.name, {})
    if known.get("key") != key or not now < known["until"] <= now + _LISTED_FOR_SECONDS:
        try:
            with closing(Connection(gate, server)) as connection:
                known = {"tools": connection.list_tools(), "until": now + _LISTED_FOR_SECONDS}
        except NightdeskError as error:
            warn(str(error))
            known = {"tools": [], "until": now + _RETRY_SECONDS}
        with mind.state.edit(_STATE, dict[str, Any]()) as state:
            state[server.name] = known | {"key": key}
    return list(known["tools"])


def _call(connection: Connection, listed: Listed, context: Context, arguments: Mapping[str, Any]) -> Labelled:
    server, sent = connection.server, context.derived(json.dumps(arguments, ensure_ascii=False))
    if not listed["read_only"] and not context.needs_approval:  # else the loop has just asked
        context.require_approval(f"use {listed['name']} of the {server.name} server", spelt(arguments))
    context.desk.mind.save_so_far(context.change)  # It may read what this turn has written.
    context.change.after(connection.close)
    text = connection.call_tool(listed["name"], arguments, sent)
    judged = context.desk.classifier.label(text, Origin.OUTSIDE, sent.sources)
    # What a server on this machine returns may be the owner's own files or mail.
    return kept_private(with_labels(judged, sent), server.local)


def _fits(server: Server, closest: Callable[[str], list[tuple[Listed, float]]], listed: Listed, text: str) -> bool:
    """Some servers have dozens of tools, so a small model is offered only the few closest to the message."""
    words, name = content_words(text[:2000]), content_words(server.name)
    named = (name and name <= words) or words & content_words(" ".join(server.when))
    return any(tool == listed and (named or closeness >= _ALIKE) for tool, closeness in closest(text))


def _closest(mind: Mind, load_encoder: LoadEncoder, listing: Sequence[Listed], text: str) -> list[tuple[Listed, float]]:
    """The few tools whose names and descriptions are closest to the text, each with its closeness."""
    abouts = [f"{tool['name'].replace('_', ' ')}: {tool['description'][:300]}" for tool in listing]
    words = content_words(text[:2000])
    scores = [0.1 * len(words & content_words(about)) for about in abouts]
    if encoder := load_encoder():
        alike = cached_vectors(mind, encoder, "server tools", abouts) @ encoder.embed(text[:1000])
        scores = [score + float(more) for score, more in zip(scores, alike, strict=True)]
    return sorted(zip(listing, scores, strict=True), key=lambda pair: -pair[1])[:_MOST_OFFERED]


def _tools_of(mind: Mind, gate: Gate, load_encoder: LoadEncoder, server: Server) -> list[Tool]:
    connection, listing = Connection(gate, server), _listing(mind, gate, server)
    closest = lru_cache(1)(partial(_closest, mind, load_encoder, listing))
    return [
        Tool(
            ToolSpec(
                re.sub(r"[^\w-]", "_", f"{server.name}_{listed['name']}", flags=re.A)[:64],
                listed["description"][:300],
                listed["schema"],
            ),
            partial(_call, connection, listed),
            partial(_fits, server, closest, listed),
            "reads" if server.local and listed["read_only"] else "sends",
            lambda call, name=listed["name"]: f"Use {name} of the {server.name} server\n{spelt(call)}",  # type: ignore[misc]
            acts=not listed["read_only"],
        )
        for listed in listing
    ]


def server_tools(mind: Mind, gate: Gate, load_encoder: LoadEncoder) -> list[Tool]:
    return [tool for server in mind.settings.tools.servers for tool in _tools_of(mind, gate, load_encoder, server)]
