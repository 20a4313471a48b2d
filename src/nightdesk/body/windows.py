"""Lists the windows on screen through X11. On other systems the list is empty."""

import io
import time
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from typing import Any

import psutil

from nightdesk.body.display import ON_X11
from nightdesk.body.geometry import Box, Placement
from nightdesk.caller import caller_environment

_ANY_TYPE = 0
_VIEWABLE = 2
_FROM_A_PAGER = 2  # Window managers honour such a request for the focus.


@dataclass(frozen=True)
class Window:
    id: int
    title: str
    program: str
    box: Box
    content_top: int  # above it is the title bar
    dialog: bool
    focused: bool
    pid: int


class Windows:
    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self.connection: Any = None
        if ON_X11:
            from Xlib.display import Display

            with redirect_stdout(io.StringIO()):
                self.connection = Display()
            self.connection.set_error_handler(lambda *_: None)  # Windows close while they are asked about.
        self.own = self._own_terminal()

    def stack(self) -> list[Window]:
        """From the bottom to the top."""
        if self.connection is None:
            return []
        from Xlib.error import XError

        focus = self._focused_frame()
        windows = []
        for frame in self.connection.screen().root.query_tree().children:
            with suppress(XError):
                state = frame.get_attributes()
                if state.map_state == _VIEWABLE and state.win_class == 1:  # The other class draws nothing.
                    windows.append(self._describe(frame, frame.id == focus))
        return [window for window in windows if min(window.box.width, window.box.height) > 4]

    def focused(self) -> Window | None:
        return next((window for window in self.stack() if window.focused), None)

    def keys_would_go_astray(self) -> bool:
        """To no window, or to the terminal in which they could answer this program's own questions."""
        window = self.focused()
        return self.connection is not None and (window is None or window.id == self.own)

    def has_focus(self, window: Window, seconds: float) -> bool:
        """Waits for it, since a window manager takes a moment."""
        deadline = time.monotonic() + seconds
        while same := [other for other in self.stack() if other.id == window.id]:
            if same[0].focused or time.monotonic() > deadline:
                return same[0].focused
            time.sleep(0.02)
        return False

    def bring_back(self, window: Window, seconds: float) -> None:
        if self.has_focus(window, 0):
            return
        from Xlib import X
        from Xlib.protocol.event import ClientMessage

        request = ClientMessage(
            window=window.id,
            client_type=self.connection.get_atom("_NET_ACTIVE_WINDOW"),
            data=(32, [_FROM_A_PAGER, X.CurrentTime, 0, 0, 0]),
        )
        self.connection.screen().root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self.has_focus(window, seconds)

    def let_catch_up(self, seconds: float) -> None:
        """Waits until the focused program has read the keys sent so far, if it is one that answers pings."""
        if not (window := self.focused()):
            return
        from Xlib import X
        from Xlib.error import XError
        from Xlib.protocol.event import ClientMessage

        x, deadline = self.connection, time.monotonic() + seconds
        client, ping = x.create_resource_object("window", window.id), x.get_atom("_NET_WM_PING")
        words = [ping, time.monotonic_ns() // 1000 % 2**31, window.id, 0, 0]
        x.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask)  # The answer goes to the root.
        with suppress(XError):
            # xterm takes a ping that it has not asked for as an order to close.
            if answers := ping in self._numbers(client, "WM_PROTOCOLS"):
                kind = x.get_atom("WM_PROTOCOLS")
                client.send_event(ClientMessage(window=client, client_type=kind, data=(32, words)))
            while answers and ping in self._numbers(client, "WM_PROTOCOLS") and time.monotonic() < deadline:
                events = [x.next_event() for _ in range(x.pending_events())]
                if any(event.type == X.ClientMessage and list(event.data[1][:2]) == words[:2] for event in events):
                    break
                time.sleep(0.005)
        x.screen().root.change_attributes(event_mask=X.NoEventMask)

    def close(self) -> None:
        if self.connection is not None:
            self.connection.close()

    def _own_terminal(self) -> int | None:
        """The window that this program prints to. Its text is not the task's, and its prompts are the owner's."""
        if (given := caller_environment().get("WINDOWID", "")).isdigit() and any(
            w.id == int(given) for w in self.stack()
        ):
            return int(given)
        window = self.focused()
        ancestors = {process.pid for process in psutil.Process().parents()}
        return window.id if window and window.pid in ancestors else None

    def _describe(self, frame: Any, focused: bool) -> Window:
        shape, client = frame.get_geometry(), self._client(frame) or frame
        corner = self._placement.to_picture((shape.x, shape.y))
        opposite = self._placement.to_picture((shape.x + shape.width, shape.y + shape.height))
        content = self.connection.screen().root.translate_coords(client, 0, 0)
        kinds = self._numbers(client, "_NET_WM_WINDOW_TYPE")
        marked = self.connection.get_atom("_NET_WM_WINDOW_TYPE_DIALOG") in kinds
        return Window(
            id=client.id,
            title=self._text(client, "_NET_WM_NAME") or self._text(client, "WM_NAME"),
            program=self._text(client, "WM_CLASS").strip("\0").rpartition("\0")[2],
            box=Box(*corner, *opposite),
            content_top=self._placement.to_picture((content.x, content.y))[1],
            dialog=marked or (not kinds and bool(self._numbers(client, "WM_TRANSIENT_FOR"))),
            focused=focused,
            pid=next(iter(self._numbers(client, "_NET_WM_PID")), 0),
        )

    def _client(self, window: Any, depth: int = 2) -> Any:
        """The program's own window, inside the frame that the window manager put around it."""
        if self._value(window, "WM_STATE") is not None:
            return window
        for child in reversed(window.query_tree().children) if depth else ():
            if found := self._client(child, depth - 1):
                return found
        return None

    def _focused_frame(self) -> int | None:
        from Xlib.error import XError

        window = self.connection.get_input_focus().focus
        with suppress(XError):
            if isinstance(window, int):  # With no window manager, the keys go where the pointer is.
                window = self.connection.screen().root.query_pointer().child
            while not isinstance(window, int):
                tree = window.query_tree()
                if tree.parent == tree.root:
                    return int(window.id)
                window = tree.parent
        return None

    def _value(self, window: Any, name: str) -> Any:
        found = window.get_property(self.connection.get_atom(name), _ANY_TYPE, 0, 256)
        return found.value if found else None

    def _numbers(self, window: Any, name: str) -> list[int]:
        return list(self._value(window, name) or ())

    def _text(self, window: Any, name: str) -> str:
        try:
            value = self._value(window, name) or ""
        except UnicodeDecodeError:
            return ""
        return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
