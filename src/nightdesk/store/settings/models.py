"""The sections `models` (what runs here) and `cloud` (Claude, and what it may cost)."""

from dataclasses import dataclass

from nightdesk.store.settings import setting

SMALLEST_CONTEXT = 1024


@dataclass(frozen=True)
class ModelSettings:
    local: str = setting(
        "auto",
        "The local model: auto (Ollama if it is running, else embedded), embedded, ollama:NAME, "
        "server or server:NAME (an OpenAI-compatible server), or none.",
        env="NIGHTDESK_LOCAL",
    )
    embedded: str = setting(
        "auto",
        "What the built-in engine loads: auto, a .gguf file, a folder of Llama-type safetensors, "
        "or OWNER/REPO/FILE.gguf or OWNER/REPO on the Hugging Face hub.",
        env="NIGHTDESK_EMBEDDED",
    )
    ollama_model: str = setting("qwen3:4b-instruct", "The Ollama model that auto uses, and pulls.")
    ollama_host: str = setting("127.0.0.1:11434", "Where Ollama listens.", env="OLLAMA_HOST")
    server_url: str = setting(
        "http://127.0.0.1:8080/v1",
        "The OpenAI-compatible server. If it wants a key, put that in NIGHTDESK_SERVER_KEY.",
        env="NIGHTDESK_SERVER_URL",
    )
    trusted: tuple[str, ...] = setting(
        (), "Other machines whose model server may see private text, as host or host:port."
    )
    tools: str = setting(
        "auto",
        "The tools that a model is offered: all of them, the few that fit the message, "
        "or auto (all for Claude and from about 7 billion weights up).",
        choices=("auto", "all", "few"),
    )
    context: int = setting(8192, "Tokens that the local model keeps in view, if it can.")
    timeout: float = setting(600.0, "Seconds that the local model may stay silent.")

    def __post_init__(self) -> None:
        if self.engine not in ("auto", "embedded", "ollama", "server", "none") or (
            self.name and self.engine not in ("ollama", "server")
        ):
            raise ValueError(
                f"`models.local` (or NIGHTDESK_LOCAL) is {self.local!r}. "
                "Choose one of: auto, embedded, ollama:NAME, server, server:NAME, none."
            )
        if self.context < SMALLEST_CONTEXT:
            raise ValueError(f"`models.context` must be at least {SMALLEST_CONTEXT}.")
        if not 0 < self.timeout <= 86_400:
            raise ValueError("`models.timeout` must be above 0 and at most 86400.")

    @property
    def engine(self) -> str:
        return self.local.partition(":")[0].strip().lower()

    @property
    def name(self) -> str:
        return self.local.partition(":")[2].strip()


@dataclass(frozen=True)
class CloudSettings:
    mode: str = setting(
        "off",
        "When Claude is asked: off, auto (hard or research turns) or prefer (every turn that is "
        "not private). The key goes in ANTHROPIC_API_KEY.",
        env="NIGHTDESK_CLOUD",
        choices=("off", "auto", "prefer"),
    )
    model: str = setting("claude-sonnet-5-5", "Claude's model id. Set the two prices to match.")
    effort: str = setting(
        "medium",
        "How much Claude thinks in a turn. Use default for a model that takes no effort level.",
        choices=("default", "low", "medium", "high", "xhigh", "max"),
    )
    base_url: str = setting("https://api.anthropic.com", "Where Claude is reached.", env="ANTHROPIC_BASE_URL")
    overflow: bool = setting(True, "Let harmless work go to Claude when the local model cannot.")
    search_tool: str = setting("", "A tool of yours for research, in place of Claude's web search.")
    input_price: float = setting(2.0, "Dollars for a million input tokens.")
    output_price: float = setting(10.0, "Dollars for a million output tokens.")
    daily_tokens: int = setting(1_000_000, "The most cloud tokens in a day.")
    daily_dollars: float = setting(2.0, "The most dollars in a day.")
    background_tokens: int = setting(150_000, "Of those tokens, the most for unattended work.")
    background_dollars: float = setting(0.4, "Of those dollars, the most for unattended work.")
    guest_tokens: int = setting(100_000, "Of those tokens, the most for the messages of all guests in groups.")
    guest_dollars: float = setting(0.25, "Of those dollars, the most for guests. 0 keeps them from the cloud.")
    keep_payload_days: int = setting(30, "Days for which `outbound` can show what a call held.")
