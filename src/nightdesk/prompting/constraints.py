"""Finds the private facts without which a request should not be answered."""

from collections.abc import Sequence

from nightdesk.desk import Desk
from nightdesk.language.words import content_words
from nightdesk.privacy.bearing import SWALLOWED, bears_on, limits, shares_a_person
from nightdesk.privacy.labels import Origin
from nightdesk.prompting.prefix import core_facts
from nightdesk.recall.entities import ME, read_entities
from nightdesk.recall.hits import Hit
from nightdesk.store.layout import BORROWED_FILES, MEMORY

_MOST_FOUND = 3
_MOST_LESSER_FACTS = 100  # each may cost an embedding
_MOST_RELATIVES = 200


def private_constraints(desk: Desk, request: str, recalled: Sequence[Hit]) -> list[Hit]:
    """Core facts count in any way. So that ordinary life is not locked up, other memories count in fewer."""
    if not (encoder := desk.encoder):
        return []  # then the request itself counts as private

    def withheld(hits: Sequence[Hit]) -> list[Hit]:
        return [hit for hit in hits if hit.text.private and hit.text.origin is Origin.OWNER]

    today = str(desk.mind.clock.now().date())
    facts = [hit for hit in desk.recall.whole_note(MEMORY) if hit.entry.meta.get("until", "9") >= today]
    standing = [entry for path in BORROWED_FILES for entry in desk.mind.document(path).entries]
    core = withheld([Hit(entry, desk.classifier.label_entry(entry)) for entry in (*core_facts(desk), *standing)])
    lesser = sorted(withheld(facts), key=lambda hit: hit.entry.importance)[::-1][:_MOST_LESSER_FACTS]
    people = ", ".join([request, *_relatives_meant(request, facts)]) if core else request
    found = [
        *(
            h
            for h in core
            if bears_on(encoder, h.entry.text, request) or shares_a_person(encoder, h.entry.text, people)
        ),
        *(hit for hit in lesser if limits(encoder, hit.entry.text, request, SWALLOWED)),
        *(hit for hit in withheld(recalled) if limits(encoder, hit.entry.text, request)),
    ]
    return list({hit.entry.ref: hit for hit in found}.values())[:_MOST_FOUND]


def _relatives_meant(request: str, facts: Sequence[Hit]) -> list[str]:
    """The names behind "my sister" or "our landlord", as other facts give them."""
    words = request.lower().split()
    roles = content_words(
        " ".join(" ".join(words[at + 1 : at + 3]) for at, w in enumerate(words) if w in ("my", "our"))
    )
    telling = [hit.entry for hit in facts if roles & content_words(hit.entry.text)] if roles else []
    return [
        relation.target
        for entry in telling[:_MOST_RELATIVES]
        for relation in read_entities(entry)[1]
        if relation.source == ME.key and roles & content_words(relation.phrase)
    ]
