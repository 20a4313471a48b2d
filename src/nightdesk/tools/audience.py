"""A tool's context when its results go to someone who may not learn what is private, nor that it exists."""

from collections.abc import Callable
from dataclasses import dataclass

from nightdesk.privacy.labels import Labelled
from nightdesk.tools.tool import Context


@dataclass
class OutsidersContext(Context):
    """Tools act as if whatever the outsider may not see were not there."""


def may_see(context: Context, label: Callable[[], Labelled]) -> bool:
    """`label` is called only for an outsider, since labelling takes time."""
    return not isinstance(context, OutsidersContext) or context.desk.gate.objection(label()) is None
