"""A tool's context when another program calls it, which may not be allowed to learn what is private."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.tools.tool import Context


@dataclass(frozen=True)
class OutsidersContext(Context):
    trusted: bool = False  # if not, tools act as if whatever is private were not there

    def derived(self, text: str) -> Labelled:
        return replace(super().derived(text), origin=Origin.OUTSIDE)


def may_see(context: Context, label: Callable[[], Labelled]) -> bool:
    """`label` is called only for an untrusted outsider, since labelling takes time."""
    return not isinstance(context, OutsidersContext) or context.trusted or not context.desk.gate.objection(label())
