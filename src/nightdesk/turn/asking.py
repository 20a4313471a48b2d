"""Asks one model for a reply: equips it, runs the tool loop, and holds the reply to the receipts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from nightdesk.errands import honesty
from nightdesk.errands.claims import Claim
from nightdesk.errands.dispatch import ERRANDS, asks_about_their_life, asks_for_a_change, run_errand, try_errands
from nightdesk.errands.lookups import Briefing
from nightdesk.inner.identity.cues import model_cues
from nightdesk.memory.words import clip, content_words
from nightdesk.models.prompts import prompt as wording
from nightdesk.models.protocol import Message, Model, ModelError, Request
from nightdesk.privacy.labels import Labelled, derive, fixed
from nightdesk.prompting.prompt import REPLY_TOKENS, Material, Prompt, assemble
from nightdesk.prompting.recollection import Recollection
from nightdesk.tools.catalogue import named_tools, offered_tools
from nightdesk.tools.loop import run_loop
from nightdesk.tools.skills import USE_SKILL, fitting_skills, skill_cues
from nightdesk.tools.tool import Context, Tool
from nightdesk.turn.event import Event

_CLOUD_REPLY_TOKENS = 8000
_ENDINGS = {
    "cut": "The reply was cut off at its length limit. Say “go on” for more.",
    "tools": "I stopped: this needed more tool steps than `tools.steps` allows.",
    "refused": "The model declined to answer.",
    "derailed": "The model lost its way, so I stopped it. Try asking in other words.",
}
_SEARCH_FIRST = "If the answer is not above, look it up with your tools. Do not guess."
# A claim in the reply is the model's vote for an errand that the head only half believed in.
_HALF_BELIEVED = 0.1
_MAY_BE_A_REQUEST = 0.3


@dataclass(frozen=True)
class Answer:
    reply: Labelled
    route: str
    reason: str
    context_lines: tuple[Labelled, ...] = ()

    @property
    def from_model(self) -> bool:
        return self.route != "none"


@dataclass(frozen=True)
class Asking:
    """Which model is asked, and why."""

    model: Model
    in_cloud: bool
    reason: str
    likely: Mapping[str, float]  # the errands that the owner's message may be
    research: bool = False
    search_tool: str | None = None
    purpose: str = ""


def errand_reply(context: Context, result: Labelled) -> Labelled:
    """Empty if the receipts say it all."""
    context.view.seen.append(result)
    return derive("" if result in context.doings.receipts else result.text, context.message, result)


def ask(context: Context, event: Event, material: Material, asking: Asking) -> Answer:
    model, place = asking.model, "cloud" if asking.in_cloud else "local"
    context.view.in_cloud, context.view.hits = asking.in_cloud, []
    briefing = Briefing(advice=_SEARCH_FIRST if asks_about_their_life(asking.likely) else "")
    if context.by_owner and not model.capable and not context.view.results and not event.attachments:
        found = run_errand(context, model, asking.likely)
        if isinstance(found, Labelled):
            return Answer(errand_reply(context, found), place, asking.reason)
        briefing = found
    tools, material = _equip(context, event, material, asking, briefing)
    prompt = assemble(context.desk, material, model, [tool.spec for tool in tools], asking.in_cloud)
    context.view.hits += prompt.hits
    context.view.seen += [part for part in material.focus.parts() if not (asking.in_cloud and part.private)]
    context.view.seen += prompt.context_lines
    context.view.background = list(prompt.background)
    request = Request(
        f"{event.kind}: {asking.purpose or asking.reason}",
        prompt.messages,
        tuple(tool.spec for tool in tools),
        max_tokens=_CLOUD_REPLY_TOKENS if asking.in_cloud else min(REPLY_TOKENS, model.context_tokens // 4),
        background=not context.by_owner,
        research=asking.research,
        must_call=briefing.must_call and len(tools) == 1,
    )
    text = _converse(context, request, tools, asking)
    text = _held_to_receipts(context, text, request, tools, material, asking)
    context.view.read_the_web |= asking.research
    reason = asking.reason
    if prompt.withheld:
        reason += f"; {prompt.withheld} private {'item was' if prompt.withheld == 1 else 'items were'} withheld"
    return Answer(_with_lineage(text, context, material, prompt), place, reason, prompt.context_lines)


def _equip(
    context: Context, event: Event, material: Material, asking: Asking, briefing: Briefing
) -> tuple[list[Tool], Material]:
    """The tools to offer, and the material with all that depends on the model."""
    desk, model, text = context.desk, asking.model, material.message.text
    reachable = offered_tools(desk) if context.by_owner else named_tools(desk, event.tools)
    skills = fitting_skills(desk, text) if USE_SKILL in reachable else []
    tools = reachable if model.can_use_tools else []
    if context.by_owner and not model.capable:
        wanted = {*briefing.tools, asking.search_tool}
        own = [tool for tool in reachable if tool.spec.name in wanted]
        servers = [tool for tool in tools if tool.fits and tool not in own and tool.fits(text)]
        tools = [*own, *servers] if model.can_use_tools else own * briefing.must_call
    # After a change of model, what the tools gave is handed on, so that nothing is done twice.
    done = [
        replace(result, text=f"A tool has already given: {clip(result.text, 3000)}") for result in context.view.results
    ]
    news = model_cues(desk, model, asking.in_cloud) if context.by_owner else []
    # A small model sums up the chat's own doings in place of answering.
    bulletin = desk.bulletin.recent(3, without="" if model.capable else "chat")
    news += [replace(note, text=f"Bulletin: {note.text}") for note in bulletin]
    return tools, replace(
        material,
        recollection=Recollection((), (), ()) if briefing.whole else material.recollection,
        cues=[*done, *skill_cues(desk, skills, USE_SKILL in tools), *news, *material.cues],
        looked_up=briefing.looked_up,
        # The very smallest models repeat any advice, in place of the record that answers them.
        advice=briefing.advice if model.can_use_tools or not material.recollection.hits else "",
        abilities=[tool.spec.name for tool in (reachable if context.by_owner else tools)],
    )


def _converse(context: Context, request: Request, tools: Sequence[Tool], asking: Asking) -> str:
    streamed: list[str] = []
    listener = context.listener

    def on_text(text: str) -> None:
        streamed.append(text)
        if listener.on_text:
            listener.on_text(text)

    context.listener = replace(listener, on_text=on_text)
    try:
        reply = run_loop(context, asking.model, request, tools, asking.in_cloud)
        text, ending = reply.message.content.text, _ENDINGS.get(reply.stop)
        if ending and not context.by_owner:
            raise ModelError(ending)
    except KeyboardInterrupt:
        if not context.by_owner:
            raise
        text, ending = "".join(streamed), "Stopped. What was said so far is in the log."
    finally:
        context.listener = door
    context.doings.notes += [ending] if ending else []
    return text


def _held_to_receipts(
    context: Context, text: str, request: Request, tools: Sequence[Tool], material: Material, asking: Asking
) -> str:
    """A reply that claims an action with no receipt gets one more try at it. What is still untrue is corrected."""
    # "Did you set it?" may be answered from an earlier receipt. A new request may not.
    earlier = [] if asks_for_a_change(asking.likely) >= _MAY_BE_A_REQUEST else material.focus.exchanges

    def unbacked(reply: str) -> list[Claim]:
        return honesty.unbacked_claims(
            reply, [*context.doings.acted, *(tool for done in earlier for tool in done.tools)]
        )

    if not (claims := unbacked(text)):
        return text
    if context.by_owner and asking.model.capable and not context.doings.waiting:
        _stream(context, "\n\n")
        said = Message("assistant", context.derived(text))
        given = [Message("user", result) for result in context.view.results]
        again = (*request.messages, *given, said, Message("user", fixed(wording(__file__, "no-receipt"))))
        text = _converse(context, replace(request, messages=again), tools, asking)
    elif context.by_owner and not context.doings.tried:
        behind = honesty.errands_behind(claims)
        errands = [
            ERRANDS[name] for name, chance in asking.likely.items() if name in behind and chance >= _HALF_BELIEVED
        ]
        if errands and isinstance(found := try_errands(context, asking.model, errands), Labelled):
            context.view.seen.append(found)
            if context.doings.receipts:
                return ""
            context.doings.notes.append(found.text)
    if not (claims := unbacked(text)):
        return text
    _stream(context, f"\n\n{honesty.correction(claims)}")
    return f"{honesty.without(text, claims)}\n\n{honesty.correction(claims)}"


def _stream(context: Context, text: str) -> None:
    if context.listener.on_text:
        context.listener.on_text(text)


def _with_lineage(text: str, context: Context, material: Material, prompt: Prompt) -> Labelled:
    """Private if anything that the model read was. Its sources are what it answers and builds on.

    A standing part of the prompt counts only where the reply echoes it: else forgetting one core fact would erase every reply.
    """
    read: Sequence[Labelled] = [*(message.content for message in prompt.messages), *context.view.results]
    words = {word for word in content_words(text) if len(word) > 3}
    echoed = [part for part in prompt.background if words & content_words(part.text)]
    earlier = [
        replace(exchange.reply, sources=exchange.reply.sources[:1]) for exchange in material.focus.exchanges[-1:]
    ]
    made = derive(
        text.strip(),
        material.message,
        *earlier,
        *(hit.text for hit in context.view.hits),
        *context.view.results,
        *material.looked_up,
        *echoed,
    )
    return replace(made, private=any(part.private for part in read))
