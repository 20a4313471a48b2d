"""Talks to an MCP server: a program on its standard input and output, or an address over HTTP."""

import json
import os
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import IO, Any, TypeVar

from nightdesk.caller import caller_environment, caller_folder
from nightdesk.errors import NightdeskError
from nightdesk.notices import warn
from nightdesk.privacy.gate.addresses import parse_address
from nightdesk.privacy.gate.gate import Gate
from nightdesk.privacy.labels import Labelled, fixed
from nightdesk.store.command_lines import split_command
from nightdesk.store.settings.tools import Server

Result = TypeVar("Result")
_SECONDS = 60
_RESULT_CHARACTERS = 12_000
_MOST_PAGES = 20


class Connection:
    """Opens when it is first used, and stays open until it is closed, so that a server can keep its state."""

    def __init__(self, gate: Gate, server: Server) -> None:
        self._gate, self.server = gate, server
        self._stack = ExitStack()
        self._portal: Any = None
        self._client: Any = None

    def list_tools(self) -> list[dict[str, Any]]:
        async def every_page(client: Any) -> list[Any]:
            pages = [await client.list_tools()]
            while pages[-1].next_cursor and len(pages) < _MOST_PAGES:
                pages.append(await client.list_tools(cursor=pages[-1].next_cursor))
            return [tool for page in pages for tool in page.tools]

        if self.server.url:
            self._clear("list its tools", fixed(""), {})
        return [
            {
                "name": tool.name,
                "description": tool.description or "",
                "schema": tool.input_schema,
                "read_only": bool(tool.annotations and tool.annotations.read_only_hint),
            }
            for tool in self._ask(every_page)
        ]

    def call_tool(self, name: str, arguments: Mapping[str, Any], label: Labelled) -> str:
        self._clear(f"the tool {name}", label, dict(arguments))
        result = self._ask(lambda client: client.call_tool(name, dict(arguments)))
        # A block is text, or a resource that may hold some.
        texts = [getattr(getattr(block, "resource", block), "text", "") for block in result.content]
        text = "\n".join(filter(None, texts))
        if not text and result.structured_content:
            text = json.dumps(result.structured_content, ensure_ascii=False)
        text = text[:_RESULT_CHARACTERS]
        return f"The tool failed: {text}" if result.is_error else text or "The tool gave no text."

    def close(self) -> None:
        self._client = None
        with suppress(Exception):  # It has answered, or its failure has been reported.
            self._stack.close()

    def _clear(self, purpose: str, label: Labelled, payload: object) -> None:
        server = self.server
        if not server.local:
            self._gate.clear(f"the {server.name} server", purpose, [label], payload)
        elif server.url and not parse_address(server.url, 443).loopback:
            raise NightdeskError(
                f"The MCP server {server.name} is marked `local`, but its `url` is another machine's. "
                "Take `local` out of nightdesk.yaml."
            )

    def _ask(self, question: Callable[[Any], Awaitable[Result]]) -> Result:
        from anyio.from_thread import start_blocking_portal

        try:
            if self._client is None:
                self._portal = self._stack.enter_context(start_blocking_portal())
                session = _session(self.server, caller_environment(), caller_folder())
                self._client = self._stack.enter_context(self._portal.wrap_async_context_manager(session))
            answer: Result = self._portal.call(question, self._client)
        except Exception as error:  # a foreign program can fail in any way
            self.close()
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            raise NightdeskError(
                f"The MCP server {self.server.name} failed ({str(cause) or 'no answer'}). "
                f"Check its `{'url' if self.server.url else 'command'}` in nightdesk.yaml."
            ) from None
        return answer


@asynccontextmanager
async def _session(server: Server, environment: Mapping[str, str], folder: Path) -> AsyncIterator[Any]:
    import httpx2
    from mcp import Client, StdioServerParameters
    from mcp.client.stdio import DEFAULT_INHERITED_ENV_VARS, stdio_client
    from mcp.client.streamable_http import streamable_http_client

    if server.url:
        if server.token_env and not environment.get(server.token_env):
            raise NightdeskError(f"the variable {server.token_env} is not set")
        headers = {"Authorization": f"Bearer {environment[server.token_env]}"} if server.token_env else {}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=_SECONDS, trust_env=False) as http,
            Client(streamable_http_client(server.url, http_client=http), read_timeout_seconds=_SECONDS) as client,
        ):
            yield client
        return
    program, *arguments = map(os.path.expanduser, split_command(server.command))
    names = (*DEFAULT_INHERITED_ENV_VARS, *server.env, "ORT_DISABLE_TELEMETRY")
    passed_on = {name: environment[name] for name in names if name in environment}
    parameters = StdioServerParameters(command=program, args=arguments, env=passed_on, cwd=folder)
    with tempfile.TemporaryFile("w+", errors="replace") as complaints:
        try:
            async with Client(stdio_client(parameters, complaints), read_timeout_seconds=_SECONDS) as client:
                yield client
        except Exception:
            _pass_on(server, complaints)
            raise


def _pass_on(server: Server, complaints: IO[str]) -> None:
    """To the owner only: an error's text would reach the model, which may be in the cloud."""
    complaints.seek(0)
    if lines := complaints.read().strip().splitlines():
        warn(f"{server.name}: {lines[-1][:300]}")
