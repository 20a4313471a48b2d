"""Types any Unicode on X11, on any keyboard layout, without the clipboard.

pyautogui drops what is not ASCII and assumes a US layout. Here each character is looked up in the
real layout, and one that has no key borrows a key that the layout leaves empty.
"""

from collections.abc import Callable
from typing import Any

from Xlib import X
from Xlib.ext.xtest import fake_input

from nightdesk.body.step_errors import StepFailed

_SHIFT, _CAPS_LOCK = 0xFFE1, 0xFFE5
_CONTROLS = {"\n": 0xFF0D, "\t": 0xFF09}
_OTHER_LAYOUT = 0x6000  # These bits of the keyboard's state are set while a second layout is on.
_BATCH = 40


class X11Typist:
    def __init__(self, connection: Any) -> None:
        self._x = connection
        self._borrowed: dict[int, int] = {}  # keysym: keycode, the longest unused first
        self._empty = [code for code, symbols in self._layout().items() if not any(symbols)]

    def type(self, text: str, check: Callable[[], None], wait_until_shown: Callable[[], None]) -> None:
        """Programs look a key up when they get to it, so a borrowed key is only lent again once they have."""
        layout, state = self._layout(), self._x.screen().root.query_pointer().mask
        keys = {
            symbols[level]: (code, bool(level))
            for level in (1, 0)
            for code, symbols in reversed(layout.items())
            if code not in self._borrowed.values() and not (state & _OTHER_LAYOUT and symbols[0] < 0xFE00)
        }
        caps_lock = keys[_CAPS_LOCK][0] if state & X.LockMask and _CAPS_LOCK in keys else None
        symbols = [_keysym(character) for character in text]
        if not self._empty and any(symbol not in keys for symbol in symbols):
            raise StepFailed("the keyboard layout has no key free for some of those characters")
        self._tap(caps_lock)
        try:
            while symbols:
                check()
                count = self._borrow_for(symbols[:_BATCH], keys)
                for symbol in symbols[:count]:
                    code, shifted = keys.get(symbol) or (self._borrowed[symbol], False)
                    self._tap(code, keys[_SHIFT][0] if shifted else None)
                self._x.sync()
                symbols = symbols[count:]
                if symbols and self._borrowed:
                    wait_until_shown()
        finally:
            self._tap(caps_lock)
            self._x.sync()

    def close(self) -> None:
        for code in self._borrowed.values():
            self._x.change_keyboard_mapping(code, [(X.NoSymbol, X.NoSymbol)])
        self._x.sync()

    def _borrow_for(self, symbols: list[int], keys: dict[int, tuple[int, bool]]) -> int:
        """Lends keys to as many of the first symbols as it can, and says how many can now be typed.

        It uses half of the free keys at most, so the keys of the batch before stay as they are.
        """
        needed: set[int] = set()
        for count, symbol in enumerate(symbols):
            if symbol in keys or symbol in needed:
                continue
            if len(needed) >= max(1, len(self._empty) // 2):
                return count
            needed.add(symbol)
            if (code := self._borrowed.pop(symbol, None)) is None:
                free = [code for code in self._empty if code not in self._borrowed.values()]
                code = free[0] if free else self._borrowed.pop(next(iter(self._borrowed)))
                self._x.change_keyboard_mapping(code, [(symbol, symbol)])
            self._borrowed[symbol] = code
        return len(symbols)

    def _layout(self) -> dict[int, list[int]]:
        first, last = self._x.display.info.min_keycode, self._x.display.info.max_keycode
        return dict(enumerate(map(list, self._x.get_keyboard_mapping(first, last - first + 1)), first))

    def _tap(self, code: int | None, holding: int | None = None) -> None:
        codes = [key for key in (holding, code) if key]
        for key in codes:
            fake_input(self._x, X.KeyPress, key)
        for key in reversed(codes):
            fake_input(self._x, X.KeyRelease, key)


def _keysym(character: str) -> int:
    point = ord(character)
    return _CONTROLS.get(character) or (point if point < 0x100 else 0x01000000 + point)
