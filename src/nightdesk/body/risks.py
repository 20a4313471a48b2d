"""Rules for which steps need the owner's approval, and which screens look wrong."""

import re

from nightdesk.body.commands import CLICKS, Command
from nightdesk.body.eyes.locator import ScreenTarget, field_for
from nightdesk.body.eyes.sight import Sight
from nightdesk.body.hands.keys import chord

# English, German, French and Spanish. Stems, so that "Resend" and "Deleting" count.
_EFFECTS = {
    "pay for": r"pay(?!load)|buy|purchas|order\b|check ?out|subscri|donat|transfer|(?<![a-z] )book\b|upgrade|renew|bid\b|withdraw"
    r"|(?:be)?zahl|kauf|bestell|überweis|achet|command[eé]r|pagar|comprar",
    "delete": r"delet|remov|eras|discard|trash|bin\b|destroy|wipe|clear|reset|format\b|uninstall|overwrit|replace|empty"
    r"|revok|purge|drop\b|unsubscri|deactivat|don.?t save|without saving|cancel (?:my|the|\w+ion)|close account"
    r"|l[öo]sch|entfern|supprim|effac|elimin|borrar",
    "send": r"(?:re)?send|submit|post\b|publish|share|reply|forward|tweet|upload|invit|comment\b|sign\b|log ?in|register"
    r"|apply|merge|push|deploy|absend|abschick|envo[yi]|envi[aé]|publi[ec]",
    "commit you to": r"confirm|accept|agree|approv|allow|authori[sz]|install|run\b|execut|shut ?down|restart|bestätig",
}
_PATTERNS = {effect: re.compile(rf"\b(?:{words})", re.I) for effect, words in _EFFECTS.items()}
_MONEY = re.compile(r"[$€£¥]\s?\d|\d\s?(?:[$€£]|EUR|USD|GBP|CHF)")
_ASSENT = re.compile(r"\W*(?:ok(?:ay)?|yes|ja|oui|s[ií]|continue|proceed|next|finish|complete|done|go|do it)\b", re.I)
_REFUSAL = re.compile(r"\W*(?:no|cancel|close|back|later|not now|keep)\W*", re.I)
_DISMISSAL = re.compile(r"\W*(?:ok|cancel|close|dismiss|yes|no|retry|allow|block)\W*", re.I)
_ALARMING = re.compile(
    r"\b(?:error|failed|failure|warning|denied|virus|malware|not responding|crashed|authenticat\w+|"
    r"enter (?:your|the) password|could not|couldn.t|unable to)\b",
    re.I,
)
_WENT_WRONG = re.compile(
    r"\b(?:fail\w*|broke\w*|crash\w*|lost|loses?|wiped?s?|corrupt\w*|froze|went wrong|never (?:click|press|use)|"
    r"(?:don.t|do not) (?:ever )?(?:click|press|use))\b",
    re.I,
)
_MOVING_KEYS = {"tab", "up", "down", "left", "right", "home", "end", "pageup", "pagedown", "esc"}
_HARMLESS_SHORTCUTS = set("acflnostz+-=0")


def _effect_of(words: str) -> str | None:
    found = next((effect for effect, pattern in _PATTERNS.items() if pattern.search(words)), None)
    return found or ("pay for" if _MONEY.search(words) else None)


def is_about_money(words: str) -> bool:
    return bool(_PATTERNS["pay for"].search(words) or _MONEY.search(words))


def risk(command: Command, targets: list[ScreenTarget], sight: Sight) -> str | None:
    """Why the owner must approve this step. It goes by what is on screen, not only by what the model calls it."""
    if command.verb == "key":
        *held, key = chord(command.text)
        shortcut = held in (["ctrl"], ["command"]) and key in _HARMLESS_SHORTCUTS
        return None if key in _MOVING_KEYS or shortcut else "This key can send, run or delete something."
    if command.verb == "open":
        return "Opening a page tells its server all that is in the address."
    if command.verb == "write" and re.search(r"[\n\t]", command.text):
        return "The text holds Enter or Tab, which can send or run something."
    if command.verb not in (*CLICKS, "drag", "write") or command.verb == "right_click" or not targets:
        return None
    target = targets[-1]
    if not target.label:
        return "It is an icon, so there are no words to tell what it does."
    if command.verb == "write" and not _may_be_button(target, sight):
        return None
    if effect := _effect_of(f"{target.label} {command.text if command.verb == 'drag' else command.target}"):
        return f"This may {effect} something."
    if _REFUSAL.fullmatch(target.label):
        return None
    # "OK" takes its meaning from all that is around it; any other button may still answer a question.
    assents = _ASSENT.match(target.label) or _ASSENT.match(command.target)
    context = [text for text in surroundings(target, sight) if assents or text.endswith("?")]
    effect = _effect_of(" ".join(context))
    return f"The words around it suggest that this may {effect} something." if effect else None


def surroundings(target: ScreenTarget, sight: Sight) -> list[str]:
    """What gives a button its meaning: its whole dialog, or else the text nearby."""
    window = sight.window_at(target.box.centre)
    if window and window.dialog:
        return [window.title, *sight.text_in(window)]
    near = [p for p in sight.phrases if p.box.gap(target.box) <= 10 * target.box.height or p.box.level_with(target.box)]
    return [phrase.text for phrase in near if sight.window_at(phrase.box.centre) == window]


def alarm(before: Sight, now: Sight, provoked: str | None) -> str | None:
    """What is wrong with the screen. `provoked` is the program just clicked, which may answer with a dialog."""
    known = {window.id for window in before.windows}
    for window in now.windows:
        if window.dialog and window.id not in known and window.program != provoked:
            return f'An unexpected dialog has opened, "{window.title}": {" ".join(now.text_in(window))[:200]}'
    new = now.new_since(before)
    has_buttons = any(_DISMISSAL.fullmatch(phrase.text) for phrase in new)
    for phrase in new:
        home = now.window_at(phrase.box.centre)
        if _ALARMING.search(phrase.text) and (has_buttons or (home and home.dialog)):
            return f"A warning has appeared: {phrase.text[:200]}"
    return None


def warns_against(memory: str, command: Command) -> bool:
    named = len(command.target) > 2 and re.search(rf"(?<!\w){re.escape(command.target)}(?!\w)", memory, re.I)
    return bool(command.verb in CLICKS and named and _WENT_WRONG.search(memory))


def _may_be_button(target: ScreenTarget, sight: Sight) -> bool:
    """Writing starts with a click, which lands on the words themselves unless they label a field."""
    field = field_for(sight, target)
    return field is None or field.holds(target.box.centre)
