"""Sends a notification through Apprise."""

from collections.abc import Sequence

import apprise

from nightdesk.errors import NightdeskError, PrivacyRefusal
from nightdesk.privacy.gate.ledger import Clearance
from nightdesk.privacy.labels import Labelled

ON_THIS_DESKTOP = frozenset({"dbus", "glib", "gio", "gnome", "kde", "macosx", "qt", "windows"})


def notify(clear: Clearance, urls: Sequence[str], title: Labelled, body: Labelled) -> None:
    """Every address is tried; a refusal or failure is raised after the others have been served."""
    problems: list[NightdeskError] = []
    for url in urls:
        try:
            _send(clear, url, title, body)
        except NightdeskError as problem:
            problems.append(problem)
    if problems:
        refused = any(isinstance(problem, PrivacyRefusal) for problem in problems)
        raise (PrivacyRefusal if refused else NightdeskError)(" ".join(map(str, problems)))


def _send(clear: Clearance, url: str, title: Labelled, body: Labelled) -> None:
    # Only the scheme is ever shown or recorded: the rest of such an address is often a token.
    scheme, separator, _ = url.strip().lower().partition("://")
    where = f"{scheme}://" if separator else "an address with no scheme"
    service = apprise.Apprise.instantiate(url)
    if service is None:
        raise NightdeskError(f"Apprise cannot use the notification address ({where}); check it.")
    if scheme not in ON_THIS_DESKTOP:
        clear(where, "notification", [title, body], {"title": title.text, "body": body.text})
    if "overflow=" not in url.lower():  # left alone, it sends a long body whole, and the service refuses it
        service.overflow_mode = apprise.OverflowMode.SPLIT
    sender = apprise.Apprise(service)
    if not sender.notify(title=title.text, body=body.text, body_format=apprise.NotifyFormat.TEXT):
        raise NightdeskError(f"The notification to {where} was not delivered.")
