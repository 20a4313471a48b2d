"""search, index and graph."""

from __future__ import annotations

import argparse
import os
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from nightdesk.errors import Finding, UsageError
from nightdesk.notices import warn
from nightdesk.privacy.telling import verdict_in_words, verdict_json

if TYPE_CHECKING:
    from nightdesk.cli.call import Call, Commands
    from nightdesk.desk import Desk
    from nightdesk.privacy.classifier import Verdict
    from nightdesk.recall.graph import Link
    from nightdesk.recall.hits import Filters, Hit

_SHOWN_CHARACTERS = 400


def register(commands: Commands) -> None:
    parser = commands.add("search", "Search memory, with the ranking that a turn uses", search)
    parser.add_argument("text", nargs="+", metavar="TEXT", help="what to look for; - reads one query a line")
    parser.add_argument("-k", type=_count, default=10, metavar="N", help="how many hits (10)")
    parser.add_argument("--all", action="store_true", help="include dreams, the assistant's own notes and the archive")
    parser.add_argument("--as-of", metavar="DATE", help="what was known and true on that day")
    parser.add_argument("--since", metavar="DATE", help="only entries from that day on")
    parser.add_argument("--until", metavar="DATE", help="only entries up to that day")
    parser.add_argument(
        "--category", default="", metavar="HEADINGS", help="only under these headings, as in People/Family"
    )
    parser.add_argument("--path", default="", help="only in this file, folder or glob of the mind")
    parser.add_argument("--explain", action="store_true", help="show what each signal gave")
    parser.add_argument("--deep", action="store_true", help="let the model steer the search (three short calls)")

    parser = commands.add("index", "Bring every index up to date, Chroma included", index)
    parser.add_argument("--rebuild", action="store_true", help="start again from the files")

    parser = commands.add("graph", "Show who and what your notes name, and how they are related", graph)
    parser.add_argument("name", nargs="?", metavar="NAME", help="show its neighbours")
    parser.add_argument("other", nargs="?", metavar="OTHER", help="show the path from NAME to this one")
    parser.add_argument("-k", type=_count, default=30, metavar="N", help="how many names or neighbours (30)")
    parser.add_argument("--export", type=Path, metavar="FILE", help="write the whole graph as GraphML to a new file")


def _count(text: str) -> int:
    from nightdesk.recall.hits import MOST_HITS

    if not (text.isdecimal() and 1 <= int(text) <= MOST_HITS):
        raise argparse.ArgumentTypeError(f"give a whole number from 1 to {MOST_HITS}")
    return int(text)


def _day(call: Call, option: str, text: str | None, last: bool) -> date | None:
    """A month or a year means its first day, or its last."""
    from nightdesk.recall.periods import find_period

    if text is None:
        return None
    today, wanted = call.mind.clock.now().date(), " ".join(text.lower().split())
    for wording in (wanted, f"in {wanted}", f"on {wanted}"):
        if (period := find_period(wording, today)) and period.phrase == wording:
            return period.last if last else period.first
    raise UsageError(f'{option}: {text!r} is not a date. Write it as 2026-03-16, 2026-03, 2026 or "last week".')


def _filters(call: Call) -> Filters | None:
    """A misspelt heading or path would look like a mind that knows nothing, so it gets a warning."""
    from difflib import get_close_matches

    from nightdesk.recall.hits import Filters

    args, recall = call.args, call.desk.recall
    since, until = _day(call, "--since", args.since, False), _day(call, "--until", args.until, True)
    if since and until and since > until:
        raise UsageError(f"--since {since} is later than --until {until}. Swap them.")
    path = args.path.removeprefix(f"{call.mind.root}{os.sep}")
    if path and not recall.admits_any(Filters(path=path)):
        warn(f"--path: no note is at {path!r}. Start from the mind's folder, as in MEMORY.md or memory/projects.")
    if args.category and not recall.admits_any(Filters(category=args.category)):
        known = {heading for hit in recall.categories().values() for heading in hit.entry.headings}
        guess = "".join(f" Did you mean {close}?" for close in get_close_matches(args.category.title(), known, 1))
        warn(f"--category: no note is under the heading {args.category!r}.{guess}")
    filters = Filters(since, until, args.category, path)
    return None if filters == Filters() else filters


def search(call: Call) -> None:
    args, desk = call.args, call.desk
    if not "".join(args.text).strip():
        raise UsageError("There is nothing to search for. Give some words, as in: nightdesk search boiler service")
    as_of, filters = _day(call, "--as-of", args.as_of, True), _filters(call)
    deep = args.deep and bool(desk.models.local() or desk.models.cloud())
    if args.deep and not deep:
        warn("There is no model to steer a deep search, so this is the plain ranking.")
    for text in call.texts(args.text):
        if deep:
            from nightdesk.privacy.labels import Origin
            from nightdesk.recall.deliberate import deliberate

            question = desk.classifier.label(text, Origin.OWNER)
            hits = deliberate(
                desk.recall, desk.models, question, args.k, everything=args.all, filters=filters, as_of=as_of
            )
        else:
            hits = desk.recall.search(text, args.k, everything=args.all, filters=filters, as_of=as_of)
        with desk.recall.one_look():
            # The index has each verdict. Judging the hits again would take longer than the search.
            alone = desk.recall.judged([hit.entry.ref for hit in hits])
            verdicts = desk.classifier.with_sources(alone, desk.recall.judged)
            known = {entry: verdict for (entry, _), verdict in zip(alone, verdicts, strict=True)}
            judged = [(hit, known.get(hit.entry) or desk.classifier.judge_entry(hit.entry)) for hit in hits]
        shown = "" if args.json else "\n".join(_shown(*each, args.explain) for each in judged) or "Nothing found."
        call.emit({"hits": [_as_json(*each, args.explain) for each in judged]}, shown)


def _signals(hit: Hit) -> dict[str, float]:
    strongest = sorted(hit.signals.items(), key=lambda signal: -abs(signal[1]))
    return {name: round(value, 2) for name, value in strongest if round(value, 2)}


def _as_json(hit: Hit, verdict: Verdict, explain: bool) -> dict[str, object]:
    from nightdesk.recall.whole_notes import note_name

    entry = hit.entry
    place = {"path": entry.path, "line": entry.line, "text": entry.text, "score": round(hit.score, 3)}
    about = {"id": entry.ref, "relevance": round(hit.relevance, 3), "origin": hit.text.origin.value}
    told = {"speaker": entry.speaker, "date": entry.date, "headings": entry.headings, "note": note_name(entry)}
    place |= {"page": entry.page, "sheet": entry.sheet} if entry.part else {}
    return {**place, **verdict_json(verdict), **about, **told, **({"signals": _signals(hit)} if explain else {})}


def _shown(hit: Hit, verdict: Verdict, explain: bool) -> str:
    from nightdesk.recall.hits import RELEVANT

    entry, origin = hit.entry, hit.text.origin.value
    marks = [
        " / ".join(entry.headings),
        {"assistant": "the assistant's words", "outside": "from outside", "dream": "a dream"}.get(origin),
        verdict_in_words(verdict) if verdict.guessed else "private" * verdict.private,
        f"until {entry.meta['until']}" if "until" in entry.meta else "",
        "outdated"
        if "outdated" in hit.signals
        else "weak match" * (hit.relevance < RELEVANT and "repeats" not in hit.signals),
    ]
    text = f"{entry.speaker}: {entry.text}" if entry.speaker else entry.text
    lines = (text[:_SHOWN_CHARACTERS] + "…" * (len(text) > _SHOWN_CHARACTERS)).split("\n")
    if explain:
        parts = ", ".join(f"{name} {value:+}" for name, value in _signals(hit).items())
        lines.append(f"= score {hit.score:.2f} ({parts}); relevance {hit.relevance:.2f}")
    heading = f"{entry.place}  ({', '.join(filter(None, marks))})" if any(marks) else entry.place
    return "\n  ".join([heading, *lines])


def index(call: Call) -> None:
    from nightdesk.sources.places import folder_problems

    done = call.desk.recall.index(call.args.rebuild, verify=True)
    done.problems.extend(folder_problems(call.mind))
    lines = [
        f"{done.entries:,} entries in {done.files:,} files: {done.embedded:,} newly embedded, {done.promoted:,} promoted to Chroma."
    ]
    if done.unembedded:
        lines.append(f"{done.unembedded:,} are found by keyword only, as there is no embedding model.")
    call.emit(asdict(done), "\n".join([*lines, *done.problems]))


def _link(link: Link) -> str:
    phrase = f" ({link.phrase})" if link.phrase and link.type == "related_to" else ""
    return f"  {link.source} {link.type} {link.target}{phrase}  {link.place}" + f" and {link.count - 1} more" * (
        link.count > 1
    )


def graph(call: Call) -> None:
    from itertools import islice

    from nightdesk.recall.graph import Graph

    args = call.args
    if args.export and args.export.exists():
        raise UsageError(f"{args.export} exists already. Name a new file, or delete that one.")
    known = call.desk.recall.using(lambda index: Graph(index, call.mind.clock.now().date(), call.desk.encoder))
    if args.export:
        known.export(args.export)
        call.emit({"path": args.export}, f"Wrote {args.export}. It holds names from your private notes too.")
    elif args.other:
        if (start := known.find(args.name)) == (end := known.find(args.other)):
            raise UsageError(f"Both names mean {known.entity(start)['name']}. Give one alone to see its neighbours.")
        links = known.path(start, end)
        call.emit(
            {"path": [asdict(link) for link in links]},
            "\n".join(map(_link, links)) or "Nothing in your notes connects the two.",
        )
    elif args.name:
        entity = known.entity(key := known.find(args.name))
        links = list(islice(known.neighbours(key), args.k))
        title = "{name} ({kind}), named in {mentions} of your entries".format(**entity)
        call.emit({**entity, "neighbours": [asdict(link) for link in links]}, "\n".join([title, *map(_link, links)]))
    else:
        entities = [known.entity(key) for key in known.most_mentioned(args.k)]
        listing = "\n".join("{mentions:5}  {name} ({kind})".format(**entity) for entity in entities)
        call.emit({"entities": entities}, listing or "Your notes name nobody and nothing yet.")


def findings(desk: Desk) -> list[Finding]:
    from nightdesk.recall.database import model_for
    from nightdesk.sources.places import folder_problems, is_source

    state, model = desk.recall.summary(), model_for(desk.mind.settings)
    found = [Finding(True, f"Index: {state.entries:,} entries in {state.files:,} files.")]
    found += [Finding(False, text) for text in (*filter(is_source, state.problems), *folder_problems(desk.mind))]
    if model == "none":
        return [*found, Finding(True, "Search is by keyword only, as recall.embedding is none.")]
    if not desk.recall.using(lambda index: index.meaning):
        advice = "Connect to the internet once, or name a folder that holds it in recall.embedding."
        return [
            *found,
            Finding(False, f"The embedding model {model} cannot be had, so search is by keyword only. {advice}"),
        ]
    if desk.recall.using(lambda index: index.is_behind()):
        found.append(Finding(False, f"{state.unembedded:,} entries are found by keyword only. Run `nightdesk index`."))
    return [*found, Finding(True, f"Embedding model: {model}.")]
