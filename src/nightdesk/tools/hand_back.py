"""The tool with which a model in the cloud gives a turn to the local one."""

from collections.abc import Mapping
from typing import Any

from nightdesk.privacy.labels import Labelled, fixed
from nightdesk.tools.tool import Context, Tool, text_spec


class HandedBack(Exception):
    """The model in the cloud would rather not answer without what was withheld."""


def _hand_back(context: Context, _: Mapping[str, Any]) -> Labelled:
    if context.desk.models.local():
        raise HandedBack
    context.doings.notes.append("Claude wanted to hand this to the local model, but none can be had. See `doctor`.")
    return fixed("No local model can be had. Answer with care, and say that you could not see the private records.")


HAND_BACK = Tool(
    text_spec(
        "hand_back",
        "Give this turn to the model on your owner's machine, which can read the private records that you cannot. "
        "Call it before you answer, if you are told that something was withheld and your answer could be unsafe or "
        "wrong without knowing their health, money, family or past. It is a weaker model, so answer the rest yourself.",
    ),
    _hand_back,
)
