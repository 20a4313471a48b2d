"""What the tools may do."""

from dataclasses import dataclass

from nightdesk.store.settings import setting


@dataclass(frozen=True)
class Server:
    name: str
    command: str = setting("", "The program to start, with its arguments.")
    url: str = setting("", "Or the address of a server that is already running.")
    token_env: str = setting("", "The environment variable that holds the bearer token for `url`.")
    local: bool = setting(False, "True only if it sends nothing to another machine.")
    env: tuple[str, ...] = setting((), "Names of environment variables to hand on to it.")
    when: tuple[str, ...] = setting((), "More words that make its tools worth offering.")

    def __post_init__(self) -> None:
        if bool(self.command) == bool(self.url):
            raise ValueError(f"the server {self.name} needs either a `command` or a `url`")


@dataclass(frozen=True)
class ToolSettings:
    steps: int = setting(6, "The most rounds of tool calls in one turn.")
    turn_seconds: float = setting(600.0, "No new round of tool calls starts after this long.")
    command_seconds: float = setting(60.0, "A shell command is stopped after this long.")
    private_addresses: bool = setting(False, "Let it read pages on this machine and your own network.")
    searxng: str = setting("", "The address of your SearXNG, such as http://localhost:8888. It turns on web search.")
    servers: tuple[Server, ...] = setting(
        (), "MCP servers, each with `name` and `command` or `url`; optionally `local`, `env`, `token_env`, `when`."
    )
