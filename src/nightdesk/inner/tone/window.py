"""The owner's tone over a conversation's last 20 messages. Its readings hold only numbers, and are saved with it."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, replace
from datetime import datetime
from statistics import median
from typing import TYPE_CHECKING, Any

from nightdesk.inner.satisfaction import says_solved
from nightdesk.inner.tone.scoring import Tone, score_message
from nightdesk.language.reactions import corrects
from nightdesk.language.subjects import subject_stems
from nightdesk.store.clock import CONVERSATION_GAP
from nightdesk.store.mind import Mind

if TYPE_CHECKING:
    from nightdesk.embedding.encoder import Encoder

WINDOW = 20
CORRECTION_HOLDS = 2 * 3600
NAMES = tuple(field.name for field in fields(Tone))

_CORRECTIONS = "tone-corrections"
_EARLIER_MESSAGE_SHARE = 0.6
_HALF_LIFE = 45 * 60
_DENIALS = {
    "frustration": "frustrated|angry|annoyed|upset|cross|mad",
    "fatigue": "tired|sleepy|exhausted",
    "urgency": "in a hurry|in a rush",
    "playfulness": "joking|kidding",
}

Reading = dict[str, Any]


def alone(encoder: "Encoder | None", text: str, now: datetime) -> Tone:
    """One message at this hour, with nothing before it."""
    return _in_context(_measure(encoder, text, now), [], now)


def observe(mind: Mind, encoder: "Encoder | None", readings: list[Reading], text: str) -> Tone:
    """Adds the owner's newest message to `readings`, and returns that message's own tone."""
    now = mind.clock.now()
    reading = _measure(encoder, text, now)
    denied = [name for name, words in _DENIALS.items() if re.search(rf"\b(?:i\W?m|i am) not (?:{words})\b", text, re.I)]
    tone = _in_context(reading, readings, now)
    readings[:] = [*readings, reading | asdict(tone)][-WINDOW:]
    for name in denied + ["frustration"] * (says_solved(text) and tone.frustration < 0.5):
        for earlier in readings:
            earlier[name] = 0.0
    return replace(tone, **dict.fromkeys(denied, 0.0) | _corrections(mind))


def current(mind: Mind, readings: Sequence[Reading]) -> Tone:
    """A strong newest message counts in full; a calm one only dilutes those before it."""
    now, readings = mind.clock.now().timestamp(), readings[::-1]
    shares = [_EARLIER_MESSAGE_SHARE**rank for rank in range(len(readings))]
    values = {}
    for name in NAMES if readings else ():
        faded = [r[name] * 0.5 ** (max(0.0, now - r["at"] - 60) / _HALF_LIFE) for r in readings]
        values[name] = max(faded[0], sum(s * value for s, value in zip(shares, faded, strict=True)) / sum(shares))
    return Tone(**values | _corrections(mind))


def correct(mind: Mind, values: Mapping[str, float]) -> None:
    """The owner's word on their own tone outranks the reading, in every conversation, for two hours."""
    until = mind.clock.now().timestamp() + CORRECTION_HOLDS
    with mind.state.edit(_CORRECTIONS, dict[str, list[float]]()) as corrections:
        corrections.update({name: [value, until] for name, value in values.items()})


def reset(mind: Mind, readings: list[Reading]) -> None:
    mind.state.write(_CORRECTIONS, {})
    readings[:] = [reading | asdict(Tone()) | {"corrects": False} for reading in readings[-1:]]


def _corrections(mind: Mind) -> dict[str, float]:
    now, given = mind.clock.now().timestamp(), mind.state.read(_CORRECTIONS, dict[str, list[float]]())
    return {name: value for name, (value, until) in given.items() if now < until}


def _measure(encoder: "Encoder | None", text: str, now: datetime) -> Reading:
    gist = sorted(subject_stems(text[:2000]))
    return asdict(score_message(encoder, text)) | {
        "at": now.timestamp(),
        "length": len(text.split()),
        "corrects": corrects(text),
        # Twelve bits notice a repeated request, and are too few to give its words away.
        "gist": zlib.crc32(" ".join(gist).encode(errors="replace")) % 4096 if len(gist) > 1 else None,
    }


def _in_context(new: Reading, earlier: list[Reading], now: datetime) -> Tone:
    talk = [new]
    for reading in reversed(earlier):
        if abs(talk[-1]["at"] - reading["at"]) >= CONVERSATION_GAP.total_seconds():  # it was reopened
            break
        talk.append(reading)
    corrections = sum(reading["corrects"] for reading in talk[:5]) if new["corrects"] else 0
    repeated = new["gist"] is not None and any(reading["gist"] == new["gist"] for reading in talk[1:4])
    terse = len(earlier) >= 3 and new["length"] * 3 <= median(reading["length"] for reading in earlier)
    burst = len(talk) >= 3 and new["at"] - talk[2]["at"] < 30
    long_sitting = new["at"] - talk[-1]["at"] > 90 * 60
    late = 0.4 if now.hour < 5 else 0.25 if now.hour == 23 else 0.0
    return Tone(
        frustration=_any_of(new["frustration"], *[0.2, 0.5, 0.5][:corrections], 0.4 * repeated, 0.1 * terse),
        playfulness=new["playfulness"],
        urgency=_any_of(new["urgency"], 0.3 * burst),
        curiosity=new["curiosity"],
        fatigue=_any_of(new["fatigue"], late, 0.25 * long_sitting, 0.15 * terse),
        engagement=_any_of(new["engagement"], min(0.4, 0.05 * (len(talk) - 1))) * (0.6 if terse else 1.0),
    )


def _any_of(*chances: float) -> float:
    unlikely = 1.0
    for chance in chances:
        unlikely *= 1 - chance
    return 1 - unlikely
