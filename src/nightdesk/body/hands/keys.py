"""The many spellings of key names, brought to pyautogui's."""

import re
import sys

from nightdesk.body.step_errors import StepFailed

MODIFIERS = ("ctrl", "alt", "shift", "win", "command")
_SUPER = "command" if sys.platform == "darwin" else "win"
_NAMED = {
    *MODIFIERS,
    *"enter tab esc space backspace delete insert home end pageup pagedown up down left right".split(),
    *(f"f{number}" for number in range(1, 13)),
}
_SPELLINGS = {
    **dict.fromkeys(("super", "meta", "cmd", "command", "windows", "win"), _SUPER),
    **{f"arrow{way}": way for way in ("up", "down", "left", "right")},
    "control": "ctrl",
    "option": "alt",
    "return": "enter",
    "escape": "esc",
    "del": "delete",
    "pgup": "pageup",
    "pgdn": "pagedown",
    "plus": "+",
    "minus": "-",
}


def chord(text: str) -> tuple[str, ...]:
    """`Ctrl+Page_Down` as ("ctrl", "pagedown"). pyautogui would ignore an unknown key in silence."""
    keys = []
    for part in re.split(r"(?<=\w)\s*\+\s*(?=.)|(?<=[a-z]{3})(?<!page)-(?=.)", text.strip().lower()):
        name = re.sub(r"[\s_-]", "", part) if len(part) > 1 else part
        name = _SPELLINGS.get(name, name)
        if name not in _NAMED and not (len(name) == 1 and name.isascii() and name.isprintable()):
            raise StepFailed(f'there is no key called "{part}"')
        keys.append(name)
    if any(key not in MODIFIERS for key in keys[:-1]):
        raise StepFailed("a key command presses one key, with any of ctrl, alt, shift and super")
    return (*sorted(set(keys[:-1]), key=MODIFIERS.index), keys[-1])
