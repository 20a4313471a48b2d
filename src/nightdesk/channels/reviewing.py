"""The night's review on a phone, one item at a time."""

from nightdesk.channels.letters import checked, plain, short_id
from nightdesk.channels.mail import Letter
from nightdesk.channels.protocol import Button
from nightdesk.desk import Desk
from nightdesk.privacy.labels import Labelled, Origin, derive, kept_private
from nightdesk.sleep.archive import archived
from nightdesk.sleep.review import ReviewItem, Verdict, decide, pending
from nightdesk.store.layout import MEMORY

_VERDICTS: dict[str, Verdict] = {"accept": "accept", "reject": "reject", "edit": "edit"}
VERBS = ("review", "skip", *_VERDICTS)
_AT_THE_COMPUTER = "`nightdesk review` shows them on your computer."


def review(desk: Desk, verb: str, words: str, secure: bool) -> list[Letter]:
    """Applies the verdict, if there is one, and shows the next item that may be shown."""
    items, letters = pending(desk.mind), []
    named, _, wording = words.partition(" ")
    at = next((at for at, item in enumerate(items) if _id(item) == named), None)
    if verb in _VERDICTS and at is None:
        letters.append(plain("That one waits no longer."))
    elif verb in _VERDICTS and at is not None:
        decide(desk, [items[at].key], _VERDICTS[verb], wording)
        letters.append(plain(f"{'Reworded' if verb == 'edit' else f'{verb.title()}ed'}."))
    seen = set(map(_id, items[: 0 if at is None else at + 1]))
    private = 0
    for item in pending(desk.mind):
        if _id(item) not in seen:
            if not (letter := _letter(desk, item)).text.private or secure:
                return [*letters, letter]
            private += 1
    ending = f"Private items that are left: {private}. {_AT_THE_COMPUTER}" if private else "Nothing more to review."
    return [*letters, plain(ending)]


def _id(item: ReviewItem) -> str:
    return short_id(f"{item.kind} {item.key}")


def _letter(desk: Desk, item: ReviewItem) -> Letter:
    lines = [f"{item.title}:", *item.texts, "", f"Accept to {item.accept}; reject to {item.reject}."]
    lines += [f"To reword it: /edit {_id(item)} NEW WORDING"] * item.can_be_edited
    text = checked(desk, derive("\n".join(lines), _label(desk, item)))
    buttons = tuple(Button(verb.title(), f"/{verb} {_id(item)}") for verb in ("accept", "reject", "skip"))
    return Letter(text, f"The items are private. {_AT_THE_COMPUTER}", buttons=buttons)


def _label(desk: Desk, item: ReviewItem) -> Labelled:
    """Of the item's entries, the other facts and log lines that it quotes, and its words. A conflict names no entries."""
    shown = "\n".join(item.texts)
    others = [fact for fact in (*desk.mind.document(MEMORY).entries, *archived(desk.mind)) if fact.text in shown]
    said = [line for line, _ in desk.recall.judged([ref for entry in item.entries for ref in entry.sources])]
    labels = [
        *map(desk.classifier.label_entry, (*item.entries, *others, *(said if item.kind == "offered" else ()))),
        *(desk.classifier.label(text, Origin.ASSISTANT) for text in item.texts),
    ]
    return kept_private(derive("", *labels), not item.entries)
