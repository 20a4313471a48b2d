"""Chooses the model for a turn, and falls back to another only where that is allowed."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from nightdesk.conversations.audience import with_speaker
from nightdesk.errands.choice import likely_errands
from nightdesk.errands.dispatch import asks_for_a_change, in_a_group, run_errand
from nightdesk.errors import NightdeskError, PrivacyRefusal
from nightdesk.language.text import clip
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import ModelError
from nightdesk.models.router import decide
from nightdesk.privacy.gate.budget import OverBudget
from nightdesk.privacy.labels import Labelled, derive, fixed
from nightdesk.prompting import wake
from nightdesk.prompting.constraints import private_constraints
from nightdesk.prompting.hooks import Hooks, Moment
from nightdesk.prompting.prompt import Material
from nightdesk.prompting.recollection import Recollection, recollect
from nightdesk.stopping import Stopped
from nightdesk.tools.groups import fit_for_a_group
from nightdesk.tools.hand_back import HandedBack
from nightdesk.tools.loop import PrivateResult
from nightdesk.tools.tool import Context
from nightdesk.turn.asking import Asking, ask, errand_reply
from nightdesk.turn.event import Answer, Event
from nightdesk.turn.intake import Intake


def answer_by_model(context: Context, event: Event, intake: Intake, hooks: Hooks) -> Answer:
    desk, message, conversation = context.desk, context.message, context.conversation
    influence = hooks.before_reply(Moment(message, conversation, context.change, context.by_owner))
    cues = [*intake.attached, *([fixed(prompt(__file__, "event"))] if event.kind == "system" else [])]
    cues += wake.cues(desk, message) if context.by_owner else []
    recalled = Recollection()
    if conversation.is_owners:
        recalled = recollect(desk, message, conversation.focus, influence.mood)
    said = with_speaker(event.speaker, message) if context.group else message
    material = Material(said, conversation.focus, recalled, cues, intake.images, personal=conversation.is_owners)
    likely = likely_errands(desk.encoder, message.text) if context.in_chat else {}
    likely = in_a_group(likely) if context.group else likely
    if influence.has_the_answer and asks_for_a_change(likely) < 0.5:
        likely = {"talk": 1.0}
    context = replace(context, asked_to_keep=likely.get("remember", 0) >= 0.5)
    try:
        return _route_and_ask(
            context, event, material, intake.force_cloud, partial(Asking, likely=likely, influence=influence), likely
        )
    except (NightdeskError, Stopped) as error:
        if not (context.doings.receipts and context.in_chat):
            raise
        # What was done before the failure is committed, so the owner must hear of it.
        told = fit_for_a_group(error) if context.group and isinstance(error, NightdeskError) else error
        context.doings.notes.append(str(told) or "Stopped.")
        return Answer(derive("", message), "local" if not context.view.in_cloud else "cloud", "the model failed")


def _route_and_ask(
    context: Context,
    event: Event,
    material: Material,
    force_cloud: bool,
    asking: Callable[..., Asking],
    likely: Mapping[str, float],
) -> Answer:
    desk, message = context.desk, context.message
    needs_private = material.recollection.needs_private or any(
        exchange.reply.private for exchange in material.focus.leant_on(message.text)
    )
    stays_because = "it needs a private memory" if needs_private or event.attachments else ""
    discreet = event.discreet and not (needs_private or any(part.private for part in (message, *context.view.seen)))
    may_leave = desk.mind.settings.cloud.mode != "off" and not (message.private or force_cloud or stays_because)
    if (
        (may_leave or discreet)
        and material.personal
        and (found := private_constraints(desk, message.text, material.recollection.hits))
    ):
        stays_because = "a private fact bears on it" if may_leave else stays_because
        material = replace(material, recollection=material.recollection.led_by(found))
    else:
        material = replace(material, discreet=discreet)
    route = decide(
        desk.models, lambda: desk.encoder, message, stays_because, force_cloud, background=not context.in_chat
    )
    if route.model is None:
        return _without_a_model(context, material, route.reason, likely)
    in_cloud = route.place == "cloud"
    try:
        first = asking(route.model, in_cloud, route.reason, research=route.research, search_tool=route.search_tool)
        return ask(context, event, material, first)
    except (PrivateResult, HandedBack) as turned:
        reason = "Claude handed it back" if isinstance(turned, HandedBack) else "a tool gave private text"
        if not (local := desk.models.local()):
            problem = desk.models.local_problem or "There is no local model; name one in models.local."
            raise PrivacyRefusal(f"This must stay on this machine, because {reason}. {problem}") from None
        if isinstance(turned, HandedBack):
            context.listener.hear("\n\n")
        return ask(context, event, material, asking(local, False, reason, handed_back=isinstance(turned, HandedBack)))
    except (ModelError, OverBudget) as error:
        if not any(result.private for result in context.view.results) and (other := route.overflow):
            reason = clip(str(error), 160).rstrip(".")
            context.listener.hear("\n\n")
            return ask(context, event, material, asking(other, not in_cloud, reason, purpose="the other model failed"))
        if route.private:
            raise PrivacyRefusal(
                f"This is private, so only the local model may answer, and it failed. Nothing left this machine. {error}"
            ) from None
        raise


def _without_a_model(context: Context, material: Material, reason: str, likely: Mapping[str, float]) -> Answer:
    if context.in_chat and isinstance(found := run_errand(context, None, likely), Labelled):
        return Answer(errand_reply(context, found), "none", reason)
    if context.group:
        text = "I have no language model for that. I can keep this group's lists and reminders."
        return Answer(derive(text, material.message), "none", reason)
    hits = material.recollection.hits[:3]
    context.view.hits += hits
    lines = [f"- {clip(hit.entry.text, 300)}" for hit in hits]
    on_record = "\n".join(["This is what I have on record:", *lines]) if hits else "I have no record that bears on it."
    text = f"I have no language model, so I cannot talk, but your message is logged. {on_record}"
    return Answer(derive(text, material.message, *(hit.text for hit in hits)), "none", reason)
