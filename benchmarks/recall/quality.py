"""How well search finds: python benchmarks/recall/quality.py LOCOMO.json [--preferences PAIRS.jsonl] [--ablate]

The figure is the share of each question's evidence among the first ten hits. The weights were set on the
first --tuned conversations, so the others are shown apart. No language model takes part.
"""

import argparse
import re
import sqlite3
from contextlib import ExitStack
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from statistics import mean

from corpora import household, locomo, opened, preferences, years_of_logs

from nightdesk.embedding.encoder import encoder
from nightdesk.language.search import SEARCH_STOP_WORDS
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
        return [(hit.entry.path, hit.entry.line) for hit in desk.recall.search(question, 10, floor=floor)]

    return search


def plain_chroma(corpus, number):
    import chromadb

    places, texts = zip(*corpus.entries(), strict=True)
    client = chromadb.EphemeralClient(chromadb.Settings(anonymized_telemetry=False))
    store = client.create_collection(f"corpus-{number}", embedding_function=None)
    store.add(ids=[str(n) for n in range(len(texts))], embeddings=[encoder().embed(text) for text in texts])
    return lambda question: [places[int(n)] for n in store.query([encoder().embed(question)], n_results=10)["ids"][0]]


def plain_bm25(corpus):
    places, texts = zip(*corpus.entries(), strict=True)
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE notes USING fts5 (text, tokenize='porter')")
    database.executemany("INSERT INTO notes (rowid, text) VALUES (?, ?)", enumerate(texts))

    def search(question):
        terms = (
            " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question.lower()) if word not in SEARCH_STOP_WORDS)
            or '""'
        )
        found = database.execute("SELECT rowid FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 10", (terms,))
        return [places[n] for (n,) in found]

    return search


def shares(corpus, search):
    return [len(evidence & set(search(question))) / len(evidence) for question, evidence in corpus.questions]


def kept_by_a_rebuild(corpus):
    """The share of the first ten hits that stay. Chroma serves them here, since only its search is approximate."""
    corpus.files["nightdesk.yaml"] = ["recall:", "  chroma_from: 1"]
    with opened(corpus) as desk:
        search, rounds = nightdesk(desk), []
        for rebuild in (False, True):
            desk.recall.index(rebuild)
            rounds.append([set(search(question)) for question, _ in corpus.questions])
    return mean(len(before & after) / len(before) for before, after in zip(*rounds, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo")
    parser.add_argument("--preferences", metavar="FILE")
    parser.add_argument("--tuned", type=int, default=3, metavar="N")
    parser.add_argument("--ablate", action="store_true", help="also leave out each signal in turn")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the minds here, and reuse them")
    parser.add_argument("--rebuild", type=int, metavar="N", help="only compare hits across a rebuild of N entries")
    args = parser.parse_args()
    corpora = locomo(args.locomo)
    if args.rebuild:
        kept = kept_by_a_rebuild(years_of_logs(corpora, args.rebuild // 27 + 1, args.rebuild))
        print(f"Of the first ten hits, {kept:.1%} are the same after a rebuild.")
        return
    talks = range(len(corpora))
    groups = {"LoCoMo": talks, "tuned on": talks[: args.tuned], "the others": talks[args.tuned :]}
    if args.preferences:
        groups["PrefEval"] = [len(corpora)]
        corpora.append(preferences(args.preferences))
    groups["Household"] = [len(corpora)]
    corpora.append(household())
    groups = {name: group for name, group in groups.items() if group}
    encoder().tokens = cache(encoder().tokens)  # each question is asked many times

    def row(name, searches):
        found = [shares(corpus, search) for corpus, search in zip(corpora, searches, strict=True)]
        figures = (f"{mean(share for n in group for share in found[n]):.3f}" for group in groups.values())
        print(f"| {name} | {' | '.join(figures)} |", flush=True)

    with ExitStack() as stack:
        desks = [stack.enter_context(opened(c, args.keep and args.keep / f"m{n}")) for n, c in enumerate(corpora)]
        titles = (f"{name} ({sum(len(corpora[n].questions) for n in group)})" for name, group in groups.items())
        print(f"| Ranking | {' | '.join(titles)} |\n|---{'|---' * len(groups)}|")
        row("Plain Chroma", [plain_chroma(corpus, n) for n, corpus in enumerate(corpora)])
        row("Plain BM25", map(plain_bm25, corpora))
        row("Nightdesk", map(nightdesk, desks))
        row("Nightdesk, only hits above the floor", [nightdesk(desk, floor=RELEVANT) for desk in desks])
        for signal in fields(Weights) if args.ablate else ():
            weights = replace(Weights(), **{signal.name: 0})
            row(f"without {signal.name.replace('_', ' ')}", [nightdesk(desk, weights) for desk in desks])
        quiet = [not nightdesk(desk, floor=RELEVANT)(text) for desk in desks for text in UNRELATED]
        print(f"\nUnrelated messages for which nothing passes the floor: {sum(quiet)} of {len(quiet)}")


if __name__ == "__main__":
    main()
