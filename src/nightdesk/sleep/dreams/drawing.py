"""A self-portrait as a drawing and as an image prompt. Both are made of counts alone, and hold none of the mind's words."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

_SIZE, _CENTRE = 640, 320
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_MOST_STARS = 600
_NIGHT = "#11152a"


@dataclass(frozen=True)
class PortraitData:
    day: date
    age_days: int
    timeline: Sequence[int]  # log lines on each of the last days, oldest first
    memories: int
    lessons: int
    feelings: Sequence[tuple[float, float]]  # valence and felt strength, the strongest first
    mood: float


@dataclass(frozen=True)
class _Circle:
    centre: tuple[float, float]
    radius: float
    colour: str
    opacity: float
    hollow: bool = False


def image_prompt(me: PortraitData) -> str:
    sky = (
        "a warm amber sky" if me.mood > 0.2 else "a heavy blue sky with rain" if me.mood < -0.2 else "a still night sky"
    )
    growth = "a seedling" if me.age_days < 14 else "a young tree" if me.age_days < 180 else "an old tree"
    warm, cold = sum(v > 0 for v, _ in me.feelings), sum(v < 0 for v, _ in me.feelings)
    return (
        f"Ink and watercolour: {growth} growing from a writing desk under {sky}. "
        f"Stars: {me.memories}. Branches: {me.lessons}. Golden lanterns: {warm}. Blue lanterns: {cold}. No text."
    )


def svg(me: PortraitData) -> str:
    captions = (
        f"{me.day} · day {me.age_days + 1} · memories {me.memories} · lessons {me.lessons} · feelings {len(me.feelings)}",
        "rays are days, stars memories, rings lessons, discs feelings (gold glad, blue troubled)",
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_SIZE} {_SIZE + 50}" role="img">',
        "<title>Self-portrait</title>",
        f'<rect width="{_SIZE}" height="{_SIZE + 50}" fill="{_NIGHT}"/>',
        *(
            f'<circle cx="{c.centre[0]:.1f}" cy="{c.centre[1]:.1f}" r="{c.radius:.1f}" opacity="{c.opacity:.2f}" '
            + (f'fill="none" stroke="{c.colour}"/>' if c.hollow else f'fill="{c.colour}"/>')
            for c in _circles(me)
        ),
        *(
            f'<text x="{_CENTRE}" y="{_SIZE + 10 + 22 * n}" text-anchor="middle" font-family="sans-serif" '
            f'font-size="{15 - 3 * n}" fill="#c9c7bb">{caption}</text>'
            for n, caption in enumerate(captions)
        ),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def png(me: PortraitData) -> bytes:
    """The same drawing for a model, as none reads an SVG as a picture. It needs Pillow."""
    from PIL import Image, ImageColor, ImageDraw

    image, content = Image.new("RGB", (_SIZE, _SIZE), _NIGHT), io.BytesIO()
    pen = ImageDraw.Draw(image, "RGBA")
    for c in _circles(me):
        ink = (*ImageColor.getrgb(c.colour), round(255 * c.opacity))
        pen.circle(c.centre, c.radius, None if c.hollow else ink, ink if c.hollow else None)
    image.save(content, "PNG")
    return content.getvalue()


def _circles(me: PortraitData) -> Iterator[_Circle]:
    middle, stars = _at(0, 0), min(me.memories, _MOST_STARS)
    for n in range(10):
        yield _Circle(middle, 220 - 19 * n, _colour(me.mood), 0.025)
    for n, lines in enumerate(me.timeline):
        angle = 2 * math.pi * (n + 1) / len(me.timeline) - math.pi / 2
        for bead in range(1 + math.ceil(7 * math.sqrt(lines / (max(me.timeline) or 1)))):
            yield _Circle(_at(angle, 232 + 10 * bead), 3.5 - 0.2 * bead, "#7f8cc9", 1 if lines else 0.35)
    for n in range(stars):
        place = _at(n * _GOLDEN_ANGLE, 110 + 100 * math.sqrt((n + 1) / stars))
        yield _Circle(place, 1.4 + 3 / math.sqrt(stars), "#e8e6da", 0.9)
    for n in range(min(me.lessons, 14)):
        yield _Circle(middle, 34 + 5 * n, "#9fb8a0", 0.7, hollow=True)
    for n, (valence, strength) in enumerate(me.feelings[:14]):
        yield _Circle(_at(n * _GOLDEN_ANGLE - 1, 90 + 8 * n), 6 + 34 * strength, _colour(valence), 0.3 + 0.5 * strength)
    yield _Circle(middle, 26, _colour(me.mood), 1)


def _at(angle: float, distance: float) -> tuple[float, float]:
    return _CENTRE + distance * math.cos(angle), _CENTRE + distance * math.sin(angle)


def _colour(valence: float) -> str:
    return "#f2b84b" if valence > 0.2 else "#4f86d9" if valence < -0.2 else "#b9b4c9"
