"""Formulas for how a feeling fades, regains strength, and becomes weak enough to drop."""

import math

LASTING_SHARE = 0.3
FADING_DAYS = 3.0
FADING_DAYS_IF_NEGATIVE = 4.5
REGAINED_SHARE = 0.6
NEEDED_AT_AGE = ((182.0, 0.8), (30.0, 0.6), (7.0, 0.4), (1.0, 0.2))


def felt(intensity: float, valence: float, days: float, level: float | None = None) -> float:
    """Strength `days` after the feeling stood at `level`, which at first is its intensity."""
    floor = LASTING_SHARE * intensity
    start = intensity if level is None else min(intensity, max(floor, level))
    tau = FADING_DAYS_IF_NEGATIVE if valence < 0 else FADING_DAYS
    return floor + (start - floor) * math.exp(-max(0.0, days) / tau)


def rekindled(strength: float, present: float, intensity: float) -> float:
    """Strength once recalled amid a feeling of strength `present`; never above the first intensity."""
    return min(intensity, strength + REGAINED_SHARE * max(0.0, present - strength))


def too_weak(intensity: float, age_days: float) -> bool:
    """Judged by intensity: felt strength sinks to 0.3 at most, which no older step could pass."""
    return any(age_days >= days and intensity < needed for days, needed in NEEDED_AT_AGE)
