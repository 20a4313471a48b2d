"""Asks one model for a reply: equips it, runs the tool loop, and holds the reply to the receipts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from nightdesk.errands import honesty
from nightdesk.errands.claims import Claim, claims_in
from nightdesk.errands.dispatch import (
    ERRANDS,
    asks_about_their_life,
    asks_for_a_change,
    listing_for_a_job,
    run_errand,
    try_errands,
)
from nightdesk.errands.lookups import Briefing
from nightdesk.language.text import clip
from nightdesk.language.words import content_words
from nightdesk.models.fitting import fitted
from nightdesk.models.prompts import prompt as wording
from nightdesk.models.protocol import Message, Model, ModelError, Request
from nightdesk.privacy.labels import Labelled, derive, fixed, for_the_phone, with_labels
from nightdesk.prompting.hooks import Influence
from nightdesk.prompting.prompt import REPLY_TOKENS, Material, Prompt, assemble
from nightdesk.prompting.recollection import Recollection
from nightdesk.stopping import Stopped
from nightdesk.tools.catalogue import group_tools, named_tools, offered_tools
from nightdesk.tools.hand_back import HAND_BACK
from nightdesk.tools.loop import run_loop
from nightdesk.tools.past import WITHHELD
from nightdesk.tools.skills import USE_SKILL, fitting_skills, skill_cues
from nightdesk.tools.tool import Context, Tool
from nightdesk.turn.event import Answer, Event

_CLOUD_REPLY_TOKENS = 8000
_ENDINGS = {
    "cut": "The reply was cut off at its length limit. Say “go on” for more.",
    "tools": "I stopped: this needed more tool steps than `tools.steps` allows.",
    "refused": "The model declined to answer.",
    "derailed": "The model lost its way, so I stopped it. Try asking in other words.",
}
_STOPPED = "Stopped. What was said so far is in the log."
_SEARCH_FIRST = "If the answer is not above, look it up with your tools. Do not guess."
_TO_THE_OWNER = 'Your owner will read your answer, so call them "you".'
# A claim in the reply is the model's vote for an errand that the head only half believed in.
_HALF_BELIEVED = 0.1
_MAY_BE_A_REQUEST = 0.3


@dataclass(frozen=True)
class Asking:
    """Which model is asked, and why."""

    model: Model
    in_cloud: bool
    reason: str
    likely: Mapping[str, float]  # the errands that the owner's message may be
    influence: Influence
    research: bool = False
    search_tool: str | None = None
    purpose: str = ""
    handed_back: bool = False


def errand_reply(context: Context, result: Labelled) -> Labelled:
    """Empty if the receipts say it all."""
    context.view.seen.append(result)
    return derive("" if result in context.doings.receipts else result.text, context.message, result)


def ask(context: Context, event: Event, material: Material, asking: Asking) -> Answer:
    model, place = asking.model, "cloud" if asking.in_cloud else "local"
    context.view.in_cloud, context.view.hits = asking.in_cloud, []
    briefing = Briefing(advice=_SEARCH_FIRST if asks_about_their_life(asking.likely) else "")
    if event.kind == "job" and not model.capable:
        if listing := listing_for_a_job(context, event.tools):
            return Answer(errand_reply(context, listing), place, asking.reason)
        briefing = Briefing(advice=_TO_THE_OWNER)
    if context.in_chat and not model.capable and not context.view.results and not event.attachments:
        found = run_errand(context, model, asking.likely)
        if isinstance(found, Labelled):
            return Answer(errand_reply(context, found), place, asking.reason)
        briefing = found
    tools, material = _equip(context, event, material, asking, briefing)
    prompt = assemble(context.desk, material, model, [tool.spec for tool in tools], asking.in_cloud)
    # A chat always has it, since a change of tools would spoil the cached prefix.
    if asking.in_cloud and (event.kind == "message" or tools or prompt.withheld):
        tools = [*tools, HAND_BACK]
    context.view.hits += prompt.hits
    withholds = asking.in_cloud or material.discreet
    context.view.seen += [part for part in material.focus.parts() if not (withholds and part.private)]
    context.view.seen += prompt.context_lines
    context.view.background = list(prompt.background)
    request = Request(
        f"{event.kind}: {asking.purpose or asking.reason}",
        prompt.messages,
        tuple(tool.spec for tool in tools),
        max_tokens=_CLOUD_REPLY_TOKENS if asking.in_cloud else min(REPLY_TOKENS, model.context_tokens // 4),
        background=event.kind != "message",
        stop_token=context.listener.stop_token,
        research=asking.research,
        must_call=briefing.must_call and len(tools) == 1,
    )
    text = _held_to_receipts(context, _converse(context, request, tools, asking), request, tools, asking)
    context.view.read_the_web |= asking.research
    reason = asking.reason
    if asking.in_cloud and (count := len({*prompt.withheld, *(hit.entry.ref for hit in context.view.withheld)})):
        reason += f"; {count} private {'item was' if count == 1 else 'items were'} withheld"
    return Answer(_with_lineage(text, context, material, prompt), place, reason, prompt.context_lines, by_code=False)


def _equip(
    context: Context, event: Event, material: Material, asking: Asking, briefing: Briefing
) -> tuple[list[Tool], Material]:
    """The tools to offer, and the material with all that depends on the model."""
    desk, model, text = context.desk, asking.model, material.message.text
    reachable = offered_tools(desk) if context.by_owner else named_tools(desk, event.tools)
    reachable = group_tools() if context.group else reachable
    skills = fitting_skills(desk.mind, lambda: desk.encoder, text) if USE_SKILL in reachable else []
    tools = reachable if model.can_use_tools else []
    if context.in_chat and not model.capable:
        wanted = {*briefing.tools, asking.search_tool}
        own = [tool for tool in reachable if tool.spec.name in wanted]
        servers = [tool for tool in tools if tool.fits and tool not in own and tool.fits(text)]
        tools = [*own, *servers] if model.can_use_tools else own * briefing.must_call
    # After a change of model, what the tools gave is handed on, so that nothing is done twice.
    done = [
        replace(result, text=f"A tool has already given: {clip(text_given, 3000)}")
        for result in context.view.results
        if (text_given := result.text.removesuffix(WITHHELD).strip())
    ]
    inner = asking.influence.lines_for(model, asking.in_cloud, [tool.spec.name for tool in tools])
    # A small model sums up the chat's own doings in place of answering.
    bulletin = desk.bulletin.recent(3, without="" if model.capable else "chat") if material.personal else []
    bulletin = list(map(desk.classifier.label_again, bulletin))
    news = [*inner.context_lines, *(replace(note, text=f"Bulletin: {note.text}") for note in bulletin)]
    recalled = material.recollection.without_talk() if briefing.without_talk else material.recollection
    return tools, replace(
        material,
        recollection=Recollection() if briefing.whole else recalled.led_by(context.view.withheld),
        cues=[*done, *skill_cues(desk.classifier, skills, USE_SKILL in tools), *news, *material.cues],
        looked_up=briefing.looked_up,
        # The very smallest models repeat any advice, in place of the record that answers them.
        advice=briefing.advice if model.can_use_tools or not material.recollection.hits else "",
        standing=inner.standing,
        # What was fetched for this very message is needed, and so is what Claude handed the message back for.
        discreet=material.discreet
        and not any(desk.gate.objection(for_the_phone(part)) for part in (*briefing.looked_up, *done))
        and not (context.view.withheld or asking.handed_back),
    )


def _converse(context: Context, request: Request, tools: Sequence[Tool], asking: Asking) -> str:
    streamed: list[str] = []

    def on_text(text: str) -> None:
        streamed.append(text)
        context.listener.hear(text)

    listening = replace(context, listener=replace(context.listener, on_text=on_text))
    try:
        reply = run_loop(listening, asking.model, request, tools, asking.in_cloud)
        text, ending = reply.message.content.text, _ENDINGS.get(reply.stop)
        if ending and request.background:
            raise ModelError(ending)
    except (KeyboardInterrupt, Stopped):
        if request.background:
            raise
        text, ending = "".join(streamed), _STOPPED
    context.doings.notes += [ending] if ending else []
    return text


def _held_to_receipts(context: Context, text: str, request: Request, tools: Sequence[Tool], asking: Asking) -> str:
    """A reply that claims an action with no receipt gets one more try at it. What is still untrue is corrected."""
    doings = context.doings
    # "Did you set it?" may be answered from an earlier receipt. A new request may not.
    is_a_request = asks_for_a_change(asking.likely) + asking.likely.get("unable", 0) >= _MAY_BE_A_REQUEST
    earlier = [] if is_a_request else [tool for done in context.conversation.focus.exchanges for tool in done.tools]

    def unbacked(reply: str) -> list[Claim]:
        return honesty.unbacked(claims_in(context.desk.encoder, reply), doings.acted, earlier)

    if not (claims := unbacked(text)):
        return text
    may_retry = context.in_chat and not doings.waiting and _STOPPED not in doings.notes
    if may_retry and asking.model.capable:
        context.listener.hear("\n\n")
        given = [Message("user", fitted(result, 1000)) for result in context.view.results]
        said, nudge = (
            Message("assistant", context.derived(text)),
            Message("user", fixed(wording(__file__, "no-receipt"))),
        )
        text = _converse(context, replace(request, messages=(*request.messages, *given, said, nudge)), tools, asking)
    elif may_retry and not doings.tried:
        behind = honesty.errands_behind(claims)
        errands = [
            ERRANDS[name] for name, chance in asking.likely.items() if name in behind and chance >= _HALF_BELIEVED
        ]
        if errands and isinstance(found := try_errands(context, asking.model, errands), Labelled):
            context.view.seen.append(found)
            if doings.receipts:
                return ""
            doings.notes.append(found.text)
    if not (claims := unbacked(text)):
        return text
    context.listener.hear(f"\n\n{honesty.correction(claims)}")
    return f"{honesty.without(text, claims)}\n\n{honesty.correction(claims)}"


def _with_lineage(text: str, context: Context, material: Material, prompt: Prompt) -> Labelled:
    """Private if anything that the model read was. Its sources are what it answers and builds on.

    A standing part of the prompt counts only where the reply echoes it: else forgetting one core fact would erase every reply.
    """
    read: Sequence[Labelled] = [*(message.content for message in prompt.messages), *context.view.results]
    words = {word for word in content_words(text) if len(word) > 3}
    echoed = [part for part in prompt.background if words & content_words(part.text)]
    shown = {ref for part in read for ref in part.sources}
    made = derive(
        text.strip(),
        material.message,
        *material.focus.built_on(shown),
        *(hit.text for hit in context.view.hits),
        *context.view.results,
        *(part for part in material.looked_up if shown.issuperset(part.sources)),
        *echoed,
    )
    return with_labels(replace(made, private=False), *read)
