"""Credits or blames the memories behind the last reply, by what followed it."""

from collections.abc import Iterable
from typing import Any

from nightdesk.language.reactions import disputes, thanks
from nightdesk.memory.strength import Strength

_TASK_DONE = 0.8


def note_reply(strength: Strength, last_reply: dict[str, Any], refs: Iterable[str], task_done: bool = False) -> None:
    """`refs` are the memories that reached this reply's prompt. `last_reply` is the conversation's note of them."""
    used = sorted(set(refs))
    strength.used(used)
    if task_done:
        strength.judge(used, _TASK_DONE)
    last_reply.clear()
    last_reply["refs"] = used


def note_message(strength: Strength, last_reply: dict[str, Any], text: str) -> None:
    """Reads thanks or a correction in the owner's next message."""
    if (corrected := disputes(text[:300])) or thanks(text[:300]):
        judge_last_reply(strength, last_reply, 0.0 if corrected else 1.0)


def judge_last_reply(strength: Strength, last_reply: dict[str, Any], success: float) -> list[str]:
    """Gives the memories concerned. The same verdict on the same reply counts once."""
    refs: list[str] = last_reply.get("refs", [])
    if refs and last_reply.get("verdict") != success:
        strength.judge(refs, success)
        last_reply["verdict"] = success
    return refs
