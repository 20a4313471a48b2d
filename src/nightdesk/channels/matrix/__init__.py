"""Matrix, end-to-end encrypted. Its parts are imported late, since they need the `matrix` extra."""

from nightdesk.body import extras
from nightdesk.channels.protocol import Channel, Dialogue
from nightdesk.store.mind import Mind


def open_channel(mind: Mind) -> Channel:
    extras.require("matrix")
    from nightdesk.channels.matrix.channel import Matrix

    return Matrix(mind)


def prepare(mind: Mind, dialogue: Dialogue, code: str) -> None:
    extras.require("matrix")
    from nightdesk.channels.matrix.setting_up import set_up

    set_up(mind, dialogue, code)
