"""How well search finds: python benchmarks/recall/quality.py [LOCOMO.json] [--preferences PAIRS.jsonl] [--ablate]

The figures are the share of each question's evidence among the first ten hits, and among the first three.
While changing the ranking, use --keep and leave out --held-out. No language model takes part.
"""

import argparse
from contextlib import ExitStack
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from statistics import mean

import written
from baselines import plain_bm25, plain_vectors
from corpora import household, locomo, opened, preferences, years_of_logs

from nightdesk.embedding.encoder import encoder
from nightdesk.recall.hits import RELEVANT
from nightdesk.recall.ranking import Weights

UNRELATED = (
    "What is the boiling point of ethanol?",
    "Convert 70 Fahrenheit to Celsius",
    "Explain how a binary heap works",
    "Who wrote Middlemarch?",
    "What is 17 times 23?",
    "Why is the sky blue?",
    "Translate 'good morning' into Finnish",
    "What does HTTP status 418 mean?",
    "When did the Ottoman Empire end?",
    "Write a regular expression for a postcode",
    "Thanks, that's all for now",
    "Good morning!",
)


def nightdesk(desk, weights=Weights(), floor=0.0):  # noqa: B008
    def search(question):
        desk.recall.weights = weights
        return [hit.entry for hit in desk.recall.search(question, 10, floor=floor)]

    return search


def entries_of(desk):
    return desk.recall.using(lambda index: [*index.table.entries(range(len(index.table))).values()], patient=True)


def is_at(entry, path, where):
    """`where` is a line's number, or some of the entry's words."""
    if entry.path != path:
        return False
    return entry.line == where if isinstance(where, int) else " ".join(where.split()) in " ".join(entry.text.split())


def figures(minds, searcher):
    """The shares of the evidence in ten hits and in three. `searcher` makes a desk's search function."""
    shares = {10: [], 3: []}
    for corpus, desk in minds:
        search = searcher(desk)
        for question, evidence in corpus.questions:
            found = search(question)
            for count, each in shares.items():
                each.append(mean(any(is_at(entry, *place) for entry in found[:count]) for place in evidence))
    return [mean(each) for each in shares.values()]


def kept_by_a_rebuild(corpus):
    """The share of the first ten hits that stay. Chroma serves them here, since only its search is approximate."""
    corpus.files["nightdesk.yaml"] = ["recall:", "  chroma_from: 1"]
    with opened(corpus) as desk:
        search, rounds = nightdesk(desk), []
        for rebuild in (False, True):
            desk.recall.index(rebuild)
            rounds.append([{entry.place for entry in search(question)} for question, _ in corpus.questions])
    return mean(len(before & after) / len(before) for before, after in zip(*rounds, strict=True))


def written_sets(part):
    return {
        f"Chats, {part}": written.chats(part),
        f"Long chats, {part}": written.chats(part, long_replies=True),
        f"Vault, {part}": [written.vault(part)],
        f"Documents, {part}": [written.documents(part)],
        f"All in one mind, {part}": [written.together(part)],
    }


def table(titles, rows):
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def beside_baselines(name, minds):
    searchers = (lambda desk: plain_bm25(entries_of(desk)), lambda desk: plain_vectors(entries_of(desk)), nightdesk)
    cells = ["{:.3f} ({:.2f})".format(*figures(minds, searcher)) for searcher in searchers]
    above_floor, _ = figures(minds, lambda desk: nightdesk(desk, floor=RELEVANT))
    return [name, str(sum(len(corpus.questions) for corpus, _ in minds)), *cells, f"{above_floor:.3f}"]


def without(signal, sets):
    weights = replace(Weights(), **{signal: 0})
    found = (figures(minds, lambda desk: nightdesk(desk, weights))[0] for minds in sets.values())
    return [f"`{signal.replace('_', ' ')}`", *(f"{share:.3f}" for share in found)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", nargs="?")
    parser.add_argument("--preferences", metavar="FILE")
    parser.add_argument("--tuned", type=int, default=3, metavar="N", help="how many of LoCoMo's talks were tuned on")
    parser.add_argument("--held-out", action="store_true", help="also measure the parts that are never tuned on")
    parser.add_argument("--ablate", action="store_true", help="also leave out each signal in turn")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the minds here, and reuse them")
    parser.add_argument("--rebuild", type=int, metavar="N", help="only compare hits across a rebuild of N entries")
    args = parser.parse_args()
    talks = locomo(args.locomo) if args.locomo else []
    if args.rebuild:
        if not talks:
            parser.error("--rebuild makes its logs from LoCoMo, so give that file too")
        kept = kept_by_a_rebuild(years_of_logs(talks, args.rebuild // 27 + 1, args.rebuild))
        print(f"Of the first ten hits, {kept:.1%} are the same after a rebuild.")
        return
    held_out = written_sets("held-out") if args.held_out else {}
    corpora = held_out | written_sets("tuning")
    corpora |= {"LoCoMo, tuning": talks[: args.tuned], "LoCoMo, the others": talks[args.tuned :]}
    corpora |= {"PrefEval": [preferences(args.preferences)] if args.preferences else [], "Household": [household()]}
    encoder().embed = cache(encoder().embed)  # each question is asked many times

    with ExitStack() as stack:
        sets = {
            name: [
                (corpus, stack.enter_context(opened(corpus, args.keep and args.keep / f"{name} {number}")))
                for number, corpus in enumerate(group)
            ]
            for name, group in corpora.items()
            if group
        }
        titles = ["Set", "Questions", "Plain BM25", "Plain vectors", "Nightdesk", "Above the floor"]
        table(titles, (beside_baselines(name, minds) for name, minds in sets.items()))
        desks = [desk for minds in sets.values() for _, desk in minds]
        quiet = [not nightdesk(desk, floor=RELEVANT)(text) for desk in desks for text in UNRELATED]
        print(f"\nUnrelated messages for which nothing passes the floor: {sum(quiet)} of {len(quiet)}")
        if args.ablate:
            tuning = {name: minds for name, minds in sets.items() if name not in held_out}
            table(["Without", *tuning], (without(signal.name, tuning) for signal in fields(Weights)))


if __name__ == "__main__":
    main()
