"""The one path that every event takes."""

from contextlib import nullcontext
from functools import partial

from nightdesk.agenda.presence import TURN_LOCK
from nightdesk.conversations.conversation import Conversation, held
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.privacy.gate.budget import spending_for
from nightdesk.prompting import wake
from nightdesk.prompting.hooks import Hooks
from nightdesk.store.records import OWNER
from nightdesk.store.writing import Change
from nightdesk.tools.groups import fit_for_a_group
from nightdesk.tools.tool import Context, Listener, View
from nightdesk.turn.answering import answer_by_model
from nightdesk.turn.closing import close, outcome_of
from nightdesk.turn.direct import answer_by_pattern, tell_of_intake
from nightdesk.turn.event import Event, Outcome
from nightdesk.turn.intake import take_in
from nightdesk.turn.late_marks import catch_up
from nightdesk.turn.several import answer_in_parts


def take_turn(
    desk: Desk, event: Event, listener: Listener | None = None, change: Change | None = None, hooks: Hooks | None = None
) -> Outcome:
    """One commit: its own, or the `change` of the job that it is part of."""
    listener, hooks = listener or Listener(), hooks or Hooks()
    if event.kind != "message":
        return _take(desk, event, Conversation(), listener, change, hooks)
    with (
        desk.mind.lock(TURN_LOCK, shared=True),  # tells jobs to leave the model free
        held(desk.mind, event.conversation, event.new, event.audience) as conversation,
        spending_for(guest=event.speaker != OWNER),
    ):
        if conversation.is_owners:
            return _take(desk, event, conversation, listener, change, hooks)
        try:
            return _take(desk, event, conversation, listener, change, Hooks())
        except (NightdeskError, OSError) as error:
            raise fit_for_a_group(error) from None


def _take(
    desk: Desk, event: Event, conversation: Conversation, listener: Listener, change: Change | None, hooks: Hooks
) -> Outcome:
    failure = None
    committing = nullcontext(change) if change else desk.mind.change(f"Run {event.name or event.kind}")
    with committing as change, desk.recall.one_look():
        catch_up(desk, conversation.focus)
        intake = take_in(desk, event, conversation, change)  # mask, label, log
        view = View(list(intake.attached), read_the_web=conversation.focus.has_read_outside, discreet=event.discreet)
        context = Context(desk, change, intake.message, listener, intake.by_owner, conversation, view)
        greetings = wake.greetings(desk, intake.message) if intake.by_owner and intake.is_logged else []
        tell_of_intake(context, intake)
        try:
            by_model = partial(answer_by_model, context, event, intake, hooks)
            answer = answer_in_parts(context, intake, by_model) or answer_by_pattern(context, intake) or by_model()
            answer = close(context, event, intake, answer, hooks)  # log the reply, save the conversation
        except NightdeskError as error:
            failure = error  # the message is committed all the same
    if failure:
        raise failure
    return outcome_of(context, answer, greetings)
