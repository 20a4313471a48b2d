"""Turns that nobody is waiting for: a job's prompt, the heartbeat's items, another program's event."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError, UsageError
from nightdesk.inner.hooks import inner_life
from nightdesk.notices import warn
from nightdesk.privacy.labels import NOT_KEPT, Labelled, Origin, derive
from nightdesk.privacy.secrets import mask
from nightdesk.scheduler.giving_way import giving_way
from nightdesk.scheduler.silence import worth_telling
from nightdesk.stopping import StopToken
from nightdesk.tools.tool import Listener
from nightdesk.turn.event import Event
from nightdesk.turn.turn import take_turn


def consult(
    desk: Desk,
    kind: Literal["job", "heartbeat", "system"],
    name: str,
    request: Labelled,
    tools: Sequence[str],
    stop_token: StopToken | None = None,
) -> Labelled | None:
    """The reply, or None if the model has nothing to tell. Raises if no model answered."""
    event = Event(request.text, kind, name, tuple(tools), private=request.private or None, sources=request.sources)
    if request.guess:
        event = replace(event, rests_on=request.rests_on or (NOT_KEPT,))
    stop_token = stop_token or StopToken()
    outcome = take_turn(desk, event, Listener(stop_token=stop_token), hooks=inner_life(desk))
    stop_token.check()  # half a reply is not delivered
    if outcome.route == "none":
        raise NightdeskError(f"No model could take it: {outcome.reason.rstrip('.')}.")
    text = worth_telling(outcome.reply.text, request.text)
    return derive(text, outcome.reply, request) if text else None


def report_event(desk: Desk, text: str, stop_token: StopToken | None = None) -> Labelled | None:
    """What the owner is told of it. With no model to weigh the event, that is the event itself."""
    event = desk.classifier.label(text, Origin.OUTSIDE)
    event = replace(event, text=mask(event.text))
    try:
        with giving_way(desk) as job_desk:
            told = consult(job_desk, "system", "event", event, (), stop_token)
    except UsageError:
        raise
    except NightdeskError as error:
        warn(f"{error} The event goes to the inbox as it is.")
        told = event
    if told:
        desk.inbox.deliver("event", told)
        desk.bulletin.post("event", told)
    return told
