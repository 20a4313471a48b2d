"""How long the owner has been silent."""

from nightdesk.store.mind import Mind

CONVERSATION_GAP = 30 * 60
LONG_SILENCE = 20 * 3600


def end_pause(mind: Mind, listener: str) -> float:
    """Seconds since `listener` last called this; infinite the first time."""
    now = mind.clock.now().timestamp()
    with mind.state.edit("pauses", dict[str, float]()) as heard:
        before, heard[listener] = heard.get(listener), now
    return float("inf") if before is None else abs(now - before)
