"""Files a message against one known fact and scores what is left: `python benchmarks/changes/run.py [-v] [SET...]`.

A row of a .pairs file is `old fact :: new message :: outcome`. In the outcome `+word` must stand in MEMORY.md, `-word` may
stand only in the new message's own words, and `=word` must be in one fact only. The pairs are model-written and
model-labelled. Nothing is tuned on held-out.pairs: read its totals only.
"""

import os
import sys
import tempfile
from collections import Counter
from datetime import date
from pathlib import Path

from nightdesk.desk import Desk
from nightdesk.memory.facts import archive_path
from nightdesk.sleep.fact_editor import FactEditor
from nightdesk.sleep.filing import FactCandidate, file_candidate
from nightdesk.sleep.picking.picker import KEEP_FROM, Pick, picks
from nightdesk.sleep.report import SleepReport
from nightdesk.store.documents import parse
from nightdesk.store.layout import MEMORY
from nightdesk.store.starter import make_mind

BEFORE, AFTER = date(2026, 3, 2), date(2026, 4, 6)


def tell(editor: FactEditor, day: date, message: str, found: list[Pick]) -> None:
    (line,) = parse(f"memory/{day}.md", f"- 10:00 you: {message}\n").entries
    for pick in found:
        file_candidate(editor, FactCandidate(line, pick))


def filed(desk: Desk, old: str, message: str) -> tuple[list[str], bool]:
    """The facts, and whether the owner is asked. What the picker misses is filed whole, since only filing is measured."""
    with desk.mind.change("File a pair") as change:
        editor = FactEditor(desk, change, SleepReport())
        editor.rejected = []
        tell(editor, BEFORE, old, [Pick(old, 1)])
        sure = [pick for pick in picks(message, AFTER, editor.head) if pick.score >= KEEP_FROM]
        tell(editor, AFTER, message, sure or [Pick(message, 1)])
        facts = [fact.text for fact in editor.facts]
        change.write(MEMORY, "# Memory\n")
        change.write(archive_path(editor.today), "")
    return facts, bool(editor.report.counts["asked"])


def verdict(facts: list[str], asked: bool, message: str, outcome: str) -> str:
    wanted = {sign: [word[1:].lower() for word in outcome.split() if word[0] == sign] for sign in "+-="}
    facts = [fact.lower() for fact in facts]
    if not all(any(word in fact for fact in facts) for word in wanted["+"] + wanted["="]):
        return "lost"
    if any(sum(word in fact for fact in facts) > (word in message.lower()) for word in wanted["-"]):
        return "asked" if asked else "stale"
    if any(sum(word in fact for fact in facts) > 1 for word in wanted["="]):
        return "asked" if asked else "doubled"
    return "asked" if asked else "right"


def main() -> None:
    os.environ.setdefault("NIGHTDESK_LOCAL", "none")
    names = [name for name in sys.argv[1:] if name != "-v"] or ["tuning", "held-out"]
    with tempfile.TemporaryDirectory() as scratch:
        desk = Desk(make_mind(Path(scratch) / "mind")[0])
        for name in names:
            tally = Counter(dict.fromkeys(("right", "asked", "stale", "doubled", "lost"), 0))
            for row in Path(__file__).with_name(f"{name}.pairs").read_text(encoding="utf-8").splitlines():
                old, message, outcome = row.split(" :: ")
                facts, asked = filed(desk, old, message)
                tally[found := verdict(facts, asked, message, outcome)] += 1
                if "-v" in sys.argv:
                    print(f"  {found}: {old} / {message} -> {facts}")
            print(f"{name}: {', '.join(f'{kind} {count}' for kind, count in tally.items())} of {tally.total()}")
        desk.close()


if __name__ == "__main__":
    main()
