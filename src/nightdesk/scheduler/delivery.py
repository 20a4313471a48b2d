"""Carries inbox messages to the desktop, and through Apprise to a phone or mailbox."""

import html
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from string import Template
from typing import TYPE_CHECKING, Any

from nightdesk.agenda.inbox import Delivery, Inbox
from nightdesk.caller import caller_environment
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError, PrivacyRefusal
from nightdesk.notices import printable, warn
from nightdesk.privacy.labels import Labelled, fixed
from nightdesk.scheduler import alerts
from nightdesk.store.lock import Busy
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry

if TYPE_CHECKING:
    from nightdesk.privacy.classifier import Classifier
    from nightdesk.privacy.gate.gate import Gate

TITLE = "Nightdesk"
WAITING = fixed("Something is waiting for you in Nightdesk.")
_STATE = "notifying"
_RETRY_SECONDS = (60, 300, 1500)
_TOO_OLD = timedelta(days=1)
_MOST_AT_ONCE = 5
_APPLESCRIPT = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run")


def may_disturb(mind: Mind, message: Delivery) -> bool:
    try:
        return message.reminder or not mind.settings.rhythm.is_quiet(mind.clock.now())
    except NightdeskError:  # the message may be the very one that tells of the typo in the settings
        return True


def announce(desk: Desk) -> None:
    show_on_desktop(desk.mind, desk.inbox)
    send_out(desk)


def show_on_desktop(mind: Mind, inbox: Inbox) -> None:
    with suppress(Busy), mind.lock("desktop-notifications", wait=False):
        waiting = waiting_for(mind, inbox, "desktop")
        for message in [message for message in waiting if not is_stale(mind, message)][-_MOST_AT_ONCE:]:
            _pop_up(printable(str(message))[:500])
        inbox.mark_sent(waiting, "desktop")


def has_mail(mind: Mind, inbox: Inbox) -> bool:
    return bool(_to_send(mind, inbox))


def send_out(desk: Desk) -> None:
    """A message that fails is tried again later, at the addresses that missed it. It holds back no other."""
    if not has_mail(desk.mind, desk.inbox):
        return
    with suppress(Busy), desk.mind.lock("apprise", wait=False):
        for message in _to_send(desk.mind, desk.inbox):
            if is_stale(desk.mind, message) or _send(desk, message):
                desk.inbox.mark_sent([message], "apprise")
        if attempts := _attempts(desk.mind):
            unsent = {message.key for message in desk.inbox.unsent()}
            desk.mind.state.write(_STATE, {key: attempts[key] for key in attempts.keys() & unsent})


def _to_send(mind: Mind, inbox: Inbox) -> list[Delivery]:
    waiting, now = waiting_for(mind, inbox, "apprise"), mind.clock.now().timestamp()
    attempts = _attempts(mind) if waiting else {}
    return [message for message in waiting if now >= attempts.get(message.key, {}).get("retry_at", 0)]


def waiting_for(mind: Mind, inbox: Inbox, channel: str) -> list[Delivery]:
    unsent = [message for message in inbox.unsent() if channel in message.channels]
    return sorted((message for message in unsent if may_disturb(mind, message)), key=lambda m: not m.reminder)


def is_stale(mind: Mind, message: Delivery) -> bool:
    """A reminder goes out even if an open chat has shown it: its owner may have left the desk."""
    return (message.read and not message.reminder) or mind.clock.now() - message.delivered > _TOO_OLD


def _send(desk: Desk, message: Delivery) -> bool:
    """False if it is to be tried again."""
    mind, body, causes = desk.mind, _text_that_may_leave(desk.classifier, message), []
    attempts = _attempts(mind).get(message.key, {})
    served: list[int] = attempts.get("served", [])
    for number, address in enumerate(mind.settings.rhythm.notify):
        try:
            if number not in served:
                _notify(desk.gate, _with_variables(address), body)
                served.append(number)
        except NightdeskError as error:
            causes.append(str(error))
    failures = attempts.get("failures", 0)
    if causes and failures < len(_RETRY_SECONDS):
        warn(causes[0])
        retry_at = mind.clock.now().timestamp() + _RETRY_SECONDS[failures]
        attempts = {"served": served, "failures": failures + 1, "retry_at": retry_at}
        mind.state.write(_STATE, _attempts(mind) | {message.key: attempts})
        return False
    if causes:
        alerts.tell(desk, "health", alerts.health_alert(mind, f"{causes[0]} Check `rhythm.notify` in the settings."))
    return True


def _with_variables(address: str) -> str:
    """Fills in $NAME and ${NAME}. A `$$`, as in a password, stays as it is."""
    return "$$".join(Template(part).safe_substitute(caller_environment()) for part in address.split("$$"))


def _notify(gate: "Gate", address: str, body: Labelled) -> None:
    try:
        gate.notify([address], TITLE, body)
    except PrivacyRefusal:
        gate.notify([address], TITLE, WAITING)


def is_private(classifier: "Classifier", message: Delivery) -> bool:
    as_entry = Entry(f"cron/{message.job}.md", 1, 1, message.text.text)
    return classifier.label_again(message.text).private or classifier.judge_entry(as_entry).private


def _text_that_may_leave(classifier: "Classifier", message: Delivery) -> Labelled:
    return WAITING if is_private(classifier, message) else replace(message.text, text=str(message))


def _attempts(mind: Mind) -> dict[str, dict[str, Any]]:
    """By the key of each message that waits to be tried again."""
    return mind.state.read(_STATE, {})


def _pop_up(text: str) -> None:
    if sys.platform == "darwin":
        command = ["osascript", *(part for line in _APPLESCRIPT for part in ("-e", line)), TITLE, text]
    else:  # notify-send reads its body as markup, with backslash escapes
        command = ["notify-send", "--app-name", TITLE, "--", TITLE, html.escape(text, False).replace("\\", "\\\\")]
    if shutil.which(command[0]):
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, timeout=5)
