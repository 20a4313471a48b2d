"""Asks a model for the next command, and which icon a name means."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from PIL import Image as Pictures
from PIL import ImageDraw

from nightdesk.body.commands import Command, from_reply
from nightdesk.body.eyes.locator import ScreenTarget
from nightdesk.body.eyes.sight import Sight, png
from nightdesk.body.geometry import Box, Point
from nightdesk.body.reply_schemas import A_NUMBER, ANY_COMMAND, commands_for
from nightdesk.body.step_errors import StepFailed
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import Image, Message, Model, Request
from nightdesk.privacy.labels import Labelled, Origin, derive, fixed

MEMORY_LENGTH = 400
MOST_ICONS = 48
_TILE, _TILES_A_ROW = 96, 8


@dataclass(frozen=True)
class Decider:
    model: Model
    screen_is_private: bool  # false only when the owner has let the cloud see this task

    def next_command(
        self, goal: Labelled, memories: Sequence[Labelled], ideas: Sequence[str], sight: Sight, focus: Point
    ) -> Command:
        # What changes least comes first, so that a local model reads it only once.
        parts = [f"Task: {goal.text}"]
        if memories:
            parts.append("From memory:\n" + "\n".join(f"- {memory.text[:MEMORY_LENGTH]}" for memory in memories))
        parts.append("So far:\n" + "\n".join(f"- {idea}" for idea in ideas) if ideas else "Nothing has been done yet.")
        screen = sight.describe(focus).replace("</screen", "< /screen")
        parts.append(f"<screen>\n{screen}\n</screen>\n\nThe next command:")
        pictures = [sight.coarse(), sight.sharp(focus)] if self.model.can_see else []
        schema = ANY_COMMAND if self.model.can_see else commands_for(sight, screen)
        return from_reply(self._ask("decide", "\n\n".join(parts), [goal, *memories], pictures, schema))

    def find_icon(self, name: str, sight: Sight, focus: Point) -> ScreenTarget | None:
        """The model picks among numbered candidates, so it never has to guess a coordinate."""
        shapes = sorted(sight.possible_icons, key=Box(*focus, *focus).gap)[:MOST_ICONS]
        if not shapes or not self.model.can_see:
            return None
        reply = self._ask("icon", f"Which one is: {name}", [], [_contact_sheet(sight, shapes)], A_NUMBER)
        try:
            number = int(json.loads(reply)["number"])
        except (ValueError, KeyError, TypeError):
            return None
        return ScreenTarget(shapes[number - 1], "") if 1 <= number <= len(shapes) else None

    def _ask(
        self, name: str, text: str, inputs: list[Labelled], pictures: list[bytes], schema: Mapping[str, Any]
    ) -> str:
        screen = Labelled("", self.screen_is_private, Origin.OUTSIDE)
        images = tuple(Image(picture, private=self.screen_is_private) for picture in pictures)
        messages = (
            Message("system", fixed(prompt(__file__, name))),
            Message("user", derive(text, screen, *inputs, origin=Origin.OUTSIDE), images),
        )
        reply = self.model.complete(Request("desktop step", messages, schema=schema, max_tokens=500))
        if reply.stop != "done":
            raise StepFailed("the reply was cut off or refused")
        return reply.message.content.text


def _contact_sheet(sight: Sight, shapes: list[Box]) -> bytes:
    sheet = Pictures.new("RGB", (_TILE * _TILES_A_ROW, _TILE * -(-len(shapes) // _TILES_A_ROW)), "white")
    pen = ImageDraw.Draw(sheet)
    for index, box in enumerate(shapes):
        left, top = index % _TILES_A_ROW * _TILE, index // _TILES_A_ROW * _TILE
        icon = sight.picture.crop(box.grown(4))
        scale = 64 / max(icon.size)
        sheet.paste(icon.resize((round(icon.width * scale), round(icon.height * scale))), (left + 16, top + 26))
        pen.text((left + 16, top + 2), str(index + 1), fill="red", font_size=20)
    return png(sheet)
