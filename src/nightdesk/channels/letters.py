"""What replies and notices share: the gate's look at their text, and their buttons."""

import hashlib

from nightdesk.agenda.inbox import Delivery
from nightdesk.channels.mail import Letter
from nightdesk.channels.protocol import Button
from nightdesk.desk import Desk
from nightdesk.privacy.labels import Labelled, fixed, kept_private

REVIEW = Button("Review", "/review")


def plain(text: str) -> Letter:
    """Our own wording, which holds nothing of the mind."""
    return Letter(fixed(text))


def checked(desk: Desk, text: Labelled) -> Labelled:
    """Private wherever the gate would object."""
    return kept_private(text, desk.gate.objection(text))


def short_id(key: str) -> str:
    """Fits on a button, and says nothing of what it stands for."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:6]


def reminder_buttons(reminder: Delivery) -> tuple[Button, ...]:
    which = short_id(reminder.key)
    return (
        Button("Done", f"/done {which}"),
        Button("In 10 minutes", f"/snooze {which} 10 minutes"),
        Button("In an hour", f"/snooze {which} 1 hour"),
    )


def approval_buttons(request: str, repeatable: bool) -> tuple[Button, ...]:
    """Each names its request, so that an old button cannot approve a newer one."""
    answers = {"Yes": "once", **({"Always": "always"} if repeatable else {}), "No": "no"}
    return tuple(Button(label, f"/approvals {request} {answer}") for label, answer in answers.items())
