"""Chooses the model for a turn, and falls back to another only where that is allowed."""

from collections.abc import Mapping

from nightdesk.errands.choice import likely_errands
from nightdesk.errands.dispatch import run_errand
from nightdesk.errors import PrivacyRefusal
from nightdesk.memory.words import clip
from nightdesk.models.protocol import ModelError
from nightdesk.models.router import decide
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.prompting.prompt import Material
from nightdesk.tools.loop import PrivateResult
from nightdesk.tools.tool import Context
from nightdesk.turn.asking import Answer, Asking, ask, errand_reply
from nightdesk.turn.event import Event


def answer(context: Context, event: Event, material: Material, force_cloud: bool) -> Answer:
    desk, message = context.desk, material.message
    needs_private = (
        material.recollection.needs_private
        or any(exchange.reply.private for exchange in material.focus.leant_on(message.text))
        or bool(event.attachments)
    )
    route = decide(desk.models, message, needs_private, force_cloud, background=not context.by_owner)
    likely = likely_errands(message.text) if context.by_owner else {}
    context.asked_to_keep = likely.get("remember", 0) >= 0.5
    if route.model is None:
        return _without_a_model(context, material, route.reason, likely)
    in_cloud = route.place == "cloud"
    try:
        asking = Asking(route.model, in_cloud, route.reason, likely, route.research, route.search_tool)
        return ask(context, event, material, asking)
    except PrivateResult:
        route = decide(desk.models, message, True, background=not context.by_owner)
        if route.model is None:
            raise PrivacyRefusal(
                "A tool gave private text, and there is no local model to go on with. See `doctor`."
            ) from None
        return ask(context, event, material, Asking(route.model, False, "a tool gave private text", likely))
    except ModelError as error:
        if not any(result.private for result in context.view.results) and (other := route.overflow):
            reason = clip(str(error), 160).rstrip(".")
            if context.listener.on_text:
                context.listener.on_text("\n\n")
            return ask(
                context, event, material, Asking(other, not in_cloud, reason, likely, purpose="the other model failed")
            )
        if route.private:
            raise PrivacyRefusal(
                f"This is private, so only the local model may answer, and it failed. Nothing left this machine. {error}"
            ) from None
        raise


def _without_a_model(context: Context, material: Material, reason: str, likely: Mapping[str, float]) -> Answer:
    if isinstance(found := run_errand(context, None, likely), Labelled):
        return Answer(errand_reply(context, found), "none", reason)
    hits = material.recollection.hits[:3]
    context.view.hits += hits
    lines = [f"- {clip(hit.entry.text, 300)}" for hit in hits]
    on_record = "\n".join(["This is what I have on record:", *lines]) if hits else "I have no record that bears on it."
    text = f"I have no language model, so I cannot talk, but your message is logged. {on_record}"
    return Answer(derive(text, material.message, *(hit.text for hit in hits)), "none", reason)
