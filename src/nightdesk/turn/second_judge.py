"""Asks the local model about a message that the privacy head only just let pass, before it goes to the cloud."""

import json

from nightdesk.desk import Desk
from nightdesk.models.prompts import prompt
from nightdesk.models.router import is_bound_for_cloud
from nightdesk.privacy.classifier import Verdict
from nightdesk.privacy.labels import Labelled, Origin

_MOST_CHARACTERS = 1200
_MOST_PIECES = 5
_SCHEMA = {"type": "object", "properties": {"kind": {"enum": ["personal", "general"]}}, "required": ["kind"]}
_EXAMPLES = [
    (text, json.dumps({"kind": kind}))
    for text, kind in (
        ("How do vaccines train the immune system?", "general"),
        ("They want me back for another biopsy, help me word a note to my boss", "personal"),
        ("My printer is dying and my patience with it too", "general"),
        ("My brother owes the wrong people a lot, what are his options", "personal"),
    )
]


def holds_back(desk: Desk, text: str, verdict: Verdict) -> bool:
    """It can only keep more here. Without a usable answer, the head's verdict stands."""
    if verdict.private or not verdict.unsure or not is_bound_for_cloud(desk.models, lambda: desk.encoder, text):
        return False
    if not (local := desk.models.local()):
        return False
    shown = Labelled(_most_doubtful(desk, text), True, Origin.OWNER)
    instructions = prompt(__file__, "second-judge")
    answer = desk.models.ask(
        "privacy: a second judge", instructions, [shown], _SCHEMA, 20, background=False, examples=_EXAMPLES, only=local
    )
    return answer is not None and answer.data["kind"] == "personal"


def _most_doubtful(desk: Desk, text: str) -> str:
    """All of a short text. Of a long one, the sentences that the head likes least, so that the call stays short."""
    from nightdesk.privacy.disclosure import pieces_of, read

    if len(text) <= _MOST_CHARACTERS or not (encoder := desk.encoder):
        return text[:_MOST_CHARACTERS]
    pieces = sorted(dict.fromkeys(pieces_of(text)), key=lambda piece: read(piece, encoder), reverse=True)
    return "\n".join(pieces[:_MOST_PIECES])
