"""Tools that look into the past: a search, what happened in a period, and all that is known of someone."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Any

from nightdesk.agenda.periods import Period, find_period
from nightdesk.desk import Desk
from nightdesk.language.words import content_words
from nightdesk.memory.facts import ARCHIVE
from nightdesk.privacy.labels import Labelled, Origin, fixed
from nightdesk.recall.quoting import as_record, is_outdated, joined
from nightdesk.recall.search import RELEVANT, Filters, Hit, Recall
from nightdesk.store.layout import MEMORY
from nightdesk.tools.tool import Context, NothingFits, Tool, text_spec

WITHHELD = "Private records were withheld. If your answer could depend on them, call hand_back."
_MOST_FOUND, _MOST_IN_A_PERIOD, _MOST_OUTDATED = 12, 60, 4
_POOL = 300


def _days(period: Period) -> tuple[date, date]:
    return period.start.date(), (period.end - timedelta(seconds=1)).date()


def _oldest_first(hits: Sequence[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (hit.entry.date or date.min, hit.entry.path, hit.entry.line))


def outdated(recall: Recall, query: str) -> list[Hit]:
    """Facts that held before, from the archive."""
    return recall.search(query, _MOST_OUTDATED, everything=True, filters=Filters(path=ARCHIVE), floor=RELEVANT / 2)


def said_in(recall: Recall, period: Period) -> list[Hit]:
    """What the owner said and wrote in a period."""
    return [hit for hit in recall.between(*_days(period)) if hit.text.origin is Origin.OWNER]


def _facts_changed_in(desk: Desk, period: Period, said: Sequence[Hit]) -> list[Hit]:
    """Those that ended in a period, and those that were saved in it and are not among what was `said`."""
    (first, last), refs = _days(period), {hit.entry.ref for hit in said}
    archives = [hit for path in desk.mind.markdown_files(ARCHIVE) for hit in desk.recall.whole_note(path)]
    ended = [hit for hit in archives if is_outdated(hit) and str(first) <= hit.entry.meta["until"] <= str(last)]
    new = [hit for hit in desk.recall.whole_note(MEMORY) if hit.entry.date and first <= hit.entry.date <= last]
    return ended + [hit for hit in new if not refs & set(hit.entry.sources)]


def mentions_in(recall: Recall, period: Period | None, query: str) -> list[Hit]:
    """Each line of the owner's on a subject, oldest first. Repeats are kept, so that they can be counted."""
    filters = Filters(*_days(period)) if period else None
    hits = recall.search(query, _POOL, everything=True, filters=filters, floor=RELEVANT)
    told = [hit for hit in hits if hit.text.origin is Origin.OWNER and hit.entry.date]
    return _oldest_first([hit for hit in told if not hit.entry.sources])


def facts_about(recall: Recall, name: str) -> list[Hit]:
    """The facts, and then the other lines, that name someone or something. With no name, all facts."""
    facts, wanted = recall.whole_note(MEMORY), content_words(name)
    if not wanted:
        return facts

    def names(hit: Hit) -> bool:
        return wanted <= content_words(" ".join([*hit.entry.headings[-1:], hit.entry.text]))

    facts = list(filter(names, facts))
    filed = {ref for fact in facts for ref in (fact.entry.ref, *fact.entry.sources)}
    others = [hit for hit in recall.search(name, _POOL) if names(hit) and hit.text.origin is not Origin.ASSISTANT]
    return facts + _oldest_first([hit for hit in others if hit.entry.ref not in filed])[::-1]


def listed(context: Context, hits: Sequence[Hit], most: int) -> Labelled:
    """Says what it leaves out."""
    allowed = [hit for hit in hits if not (context.view.in_cloud and context.desk.gate.objection(hit.text))]
    context.view.hits += allowed[:most]
    lines = [as_record(hit) for hit in allowed[:most]]
    if len(allowed) > most:
        lines.append(fixed(f"These are {most} of {len(allowed)} records. Ask more narrowly for the rest."))
    if len(allowed) < len(hits):
        context.view.withheld += [hit for hit in hits if hit not in allowed]
        lines.append(fixed(WITHHELD))
    return joined(lines or [fixed("No record.")])


def _period(context: Context, words: str) -> Period:
    if period := find_period(words, context.change.clock.now(), "back"):
        return period
    raise NothingFits("That names no day or period. Say, for example: yesterday, last week, 2026-03-01 to 2026-03-15.")


def _search(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    recall, query = context.desk.recall, arguments["query"]
    if when := arguments.get("when"):
        return listed(context, mentions_in(recall, _period(context, when), query), _MOST_IN_A_PERIOD)
    hits = recall.search(query, _MOST_FOUND, floor=RELEVANT)
    known = {hit.entry for hit in hits}
    hits += [hit for hit in outdated(recall, query) if hit.entry not in known]
    return listed(context, hits, len(hits))


def _look_back(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    recall, about = context.desk.recall, arguments.get("about", "")
    if not (when := arguments.get("when")):
        return listed(context, facts_about(recall, about), _MOST_IN_A_PERIOD)
    period = _period(context, when)
    if content_words(about):
        return listed(context, mentions_in(recall, period, about), _MOST_IN_A_PERIOD)
    said, half = said_in(recall, period), _MOST_IN_A_PERIOD // 2
    # The facts come first, and at most half, so that in a long period neither kind crowds out the other.
    facts = _facts_changed_in(context.desk, period, said[:half])
    return listed(context, [*facts[:half], *said, *facts[half:]], _MOST_IN_A_PERIOD)


def _think_back(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    from nightdesk.recall.deliberate import deliberate

    hits = deliberate(context.desk.recall, context.desk.models, context.derived(arguments["question"]), 6)
    return listed(context, hits, len(hits))


SEARCH = Tool(
    text_spec(
        "search_memory",
        "Search notes, chats, documents and old facts.",
        query="",
        when="a period: gives all, to count?",
    ),
    _search,
)
LOOK_BACK = Tool(
    text_spec("look_back", "All that was said in a period, or is known of someone.", when="?", about="a name, or me?"),
    _look_back,
)
THINK_BACK = Tool(text_spec("think_back", "A slower, deeper search.", question=""), _think_back)
