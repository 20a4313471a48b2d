"""The facts that say who the owner is: name, home, work, household and standing wishes."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from nightdesk.embedding.encoder import Encoder, Vector, unit
from nightdesk.embedding.head import Head
from nightdesk.embedding.wording import hashed_wording
from nightdesk.notices import progress
from nightdesk.store.files import write_atomically
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry

HEAD_PATH = Path(__file__).with_name("profile.npz")
# How many facts of each kind a profile holds, most essential first.
PLACES = {"name": 1, "home": 1, "work": 2, "household": 3, "wish": 4}
_SURE = 0.5
_EMBEDDING_STRETCH = 1.5
_WORDING_SLOTS = 2048


def profile_facts(mind: Mind, encoder: Encoder | None, facts: Sequence[Entry]) -> list[Entry]:
    """Those of `facts` that say who the owner is, most essential first, and the newest first within a kind.

    Pass all of MEMORY.md: the verdicts on any other facts are dropped. Empty if there is no embedding model.
    """
    if encoder is None:
        return []
    verdicts = _verdicts(mind.index_dir / "profile.json", encoder, [fact.text for fact in facts])
    newest_first = sorted(
        (at for at, kinds in enumerate(verdicts) if kinds),
        key=lambda at: (facts[at].meta.get("since", ""), facts[at].line, at),
        reverse=True,
    )
    chosen: list[int] = []
    for kind, places in PLACES.items():
        chosen += [at for at in newest_first if kind in verdicts[at]][:places]
    return [facts[at] for at in dict.fromkeys(chosen)]


def features(model: Encoder, text: str) -> Vector:
    plain = text.replace("*", "")
    # The first tokens say whom a fact is about, which the mean of them all blurs.
    opening = unit(model.tokens(plain)[0][1:4].mean(axis=0))
    return np.concatenate([model.embed(plain) * _EMBEDDING_STRETCH, opening, hashed_wording(plain, _WORDING_SLOTS)])


def kinds_in(scores: Mapping[str, float]) -> list[str]:
    return [kind for kind in PLACES if scores[kind] >= _SURE]


@cache
def _head() -> tuple[Head, bytes]:
    """The head, and a digest of its weights."""
    return Head.load(HEAD_PATH), hashlib.blake2s(HEAD_PATH.read_bytes()).digest()


def _verdicts(path: Path, model: Encoder, texts: Sequence[str]) -> list[list[str]]:
    """Each text's kinds. The file at `path` keeps them by hash, for these texts and no others."""
    head, weights = _head()
    keys = [hashlib.blake2s(weights + text.encode(errors="replace"), digest_size=12).hexdigest() for text in texts]
    saved = _read(path)
    known = {key: kinds for key in keys if isinstance(kinds := saved.get(key), list)}
    if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
        with progress("Reading MEMORY.md", len(missing)) as advance:
            for key, text in missing.items():
                known[key] = kinds_in(head.scores(features(model, text)))
                advance(1)
    if known != saved:
        with suppress(OSError):  # a cache that cannot be written only costs time
            write_atomically(path, json.dumps(known).encode(), durable=False)
    return [known[key] for key in keys]


def _read(path: Path) -> dict[str, object]:
    try:
        saved = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return saved if isinstance(saved, dict) else {}
