"""What the makers of each family of models advise."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Family:
    sampling: Mapping[str, float] = field(default_factory=lambda: {"temperature": 0.4})
    # SmolLM3's template drops earlier calls and adds a date of its own, so its prompt is written here.
    tools_in_text: bool = False


# From the model cards, for replies without thinking.
_FAMILIES = {
    "smollm3": Family({"temperature": 0.6, "top_p": 0.95}, tools_in_text=True),
    "qwen3": Family({"temperature": 0.7, "top_p": 0.8, "top_k": 20, "presence_penalty": 1.5}),
    "qwen2": Family({"temperature": 0.7, "top_p": 0.8, "top_k": 20}),
    "llama3": Family({"temperature": 0.6, "top_p": 0.9}),
    "gemma3": Family({"temperature": 1.0, "top_p": 0.95, "top_k": 64}),
    "mistralsmall": Family({"temperature": 0.15}),
}


def family_of(*names: str) -> Family:
    """`names` are the model's own name and, if the server tells it, its architecture."""
    plain = " ".join("".join(filter(str.isalnum, name.rpartition("/")[2].lower())) for name in names)
    return next((family for key, family in _FAMILIES.items() if key in plain), Family())
