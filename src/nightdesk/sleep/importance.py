"""How much a new fact matters, from 1 to 5. A 5 goes into every prompt and never fades."""

import re

from nightdesk.memory.strength import CORE
from nightdesk.sleep.change.statement import statement
from nightdesk.sleep.head.prediction import Head
from nightdesk.sleep.headings import topic_of
from nightdesk.sleep.picking.picker import Pick

_VITAL = re.compile(
    r"\b(?:allerg\w+|anaphyla\w+|epi-?pen|diabet\w+|insulin|epilep\w+|asthma\w*|co?eliac|pacemaker|blood thinners?|warfarin"
    r"|my name is|call me|i go by|pronouns)\b",
    re.I,
)
_CENTRAL = {"Health", "People", "Pets", "How to help me"}
_FULL_DATE = re.compile(r"\b\d{1,2} [A-Z][a-z]+ \d{4}\b")
_CONFIDENT = 0.85


def importance(pick: Pick, head: Head) -> int:
    said, category = statement(pick.text, head), topic_of(pick.text, head)
    if _VITAL.search(pick.text) and not pick.expires and not said.ended:
        return CORE
    if pick.expires or category == "Plans and promises":
        return 2
    if said.slots & {"home", "employer", "occupation", "diet"} or (category in _CENTRAL and pick.score >= _CONFIDENT):
        return 4
    happening = _FULL_DATE.search(pick.text) and not said.slots and category != "Milestones"
    return 2 if happening or pick.score < _CONFIDENT else 3
