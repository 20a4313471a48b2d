"""A tool's context when another program calls it, and what such a program or a group may learn."""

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
    """`label` is called only for a group or an untrusted outsider, since labelling takes time."""
    is_trusted = context.trusted if isinstance(context, OutsidersContext) else not context.group
    return is_trusted or not context.desk.gate.objection(label())


def left_behind(count: int, thing: str = "item") -> list[str]:
    """The line that ends a listing for a phone, if anything was left out of it."""
    stay = f"1 private {thing} stays" if count == 1 else f"{count} private {thing}s stay"
    return [f"{stay} on your computer."] * bool(count)
