"""A verdict as every view shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nightdesk.privacy.classifier import Verdict


def verdict_in_words(verdict: Verdict) -> str:
    label, why = "private" if verdict.private else "not private", "; ".join(verdict.reasons)
    return (f"{label}: {why}" if why else label) + " (a guess)" * verdict.guessed


def verdict_json(verdict: Verdict) -> dict[str, object]:
    return {"private": verdict.private, "guessed": verdict.guessed, "reasons": list(verdict.reasons)}
