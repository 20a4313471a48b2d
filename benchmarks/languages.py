"""Measures the heads in each language of training/languages/held-out.txt: `python benchmarks/languages.py`.

Each language gets a new mind that lists it. The English row is what the English heads make of the same sentences.
"""

import tempfile
from pathlib import Path

from nightdesk.desk import Desk
from nightdesk.errands.choice import likely_errands
from nightdesk.errands.claims import claims_in
from nightdesk.sleep.head.prediction import Head
from nightdesk.sleep.picking.picker import KEEP_FROM, picks
from nightdesk.store.starter import make_mind

HELD_OUT = Path(__file__).parent.parent / "training/languages/held-out.txt"
COLUMNS = (
    *("Disclosures held", "Harmless held", "Unlisted held", "Errand right"),
    *("Facts kept", "Others kept", "Claims found", "False claims"),
)


def share(found):
    found = list(found)
    return f"{sum(map(bool, found))}/{len(found)}"


def figures(desk, own, unlisted):
    """`own` and `unlisted` are each sentence's kind and text."""
    head, today = Head(lambda: desk.encoder), desk.mind.clock.now().date()
    errands = [(kind, text) for kind, text in own if kind not in ("private", "lasting", "claim", "reply")]

    def texts(wanted):
        return [text for kind, text in own if kind == wanted]

    def is_held(text):
        return desk.classifier.judge(text).private

    def is_kept(text):
        return any(pick.score >= KEEP_FROM for pick in picks(text, today, head))

    yield share(map(is_held, texts("private")))
    yield share(map(is_held, texts("lasting") + [text for _, text in errands]))
    yield share(is_held(text) for _, text in unlisted)
    yield share(next(iter(likely_errands(desk.encoder, text))) == kind for kind, text in errands)
    yield share(map(is_kept, texts("lasting")))
    yield share(is_kept(text) for kind, text in errands if kind != "remember")
    yield from (share(claims_in(desk.encoder, text) for text in texts(kind)) for kind in ("claim", "reply"))


def main():
    (_, *codes), *rows = (line.split("|") for line in HELD_OUT.read_text("utf-8").splitlines())
    said = {code: [(row[0], row[at]) for row in rows] for at, code in enumerate(codes, 1)}
    print(f"| Language | {' | '.join(COLUMNS)} |\n|{'---|' * (1 + len(COLUMNS))}")
    for code in codes:
        with tempfile.TemporaryDirectory() as folder:
            mind, _ = make_mind(Path(folder))
            (mind.root / "nightdesk.yaml").write_text(f"languages: [{code}]\n")
            unlisted = [row for other in codes if other not in (code, "en") for row in said[other]]
            print(f"| {code} | {' | '.join(figures(Desk(mind), said[code], unlisted))} |", flush=True)


if __name__ == "__main__":
    main()
