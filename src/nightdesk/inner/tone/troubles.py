"""Trouble that the owner left unresolved, kept in run state until it has been asked about once."""

import re
from typing import Any

from nightdesk.inner.satisfaction import says_solved
from nightdesk.inner.tone.scoring import FRUSTRATED, Tone
from nightdesk.language.reactions import corrects
from nightdesk.language.subjects import subject_stems, subjects
from nightdesk.language.text import clip
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.store.mind import Mind

_STATE = "troubles"
_SOONEST, _LATEST = 3 * 3600, 14 * 86_400
_MOST = 3
# Words for the mood itself, which say nothing of what the trouble is.
_VENTING = subject_stems(
    "ugh argh damn ffs fuck fucking shit crap hell stupid useless hate annoying annoyed frustrated frustrating "
    "broken work works failing failed error sick fed ridiculous seriously garbage bloody damned"
)
# Dislike and abuse are no trouble: something must have gone wrong, for there to be an outcome to ask about.
_GONE_WRONG = re.compile(
    r"\b(?:fail|br[eo]a?k|crash|stuck|error|wrong|down\b|lost|losing|die[sd]|dead|jam|leak|fr[eo]e?z|hang|bug|cancel|refus|reject"
    r"|ignor|delay|late\b|keeps?\b|still\b|again\b|not\b|cannot|nothing|frustrat|fed up|sick of|driving me|fight|struggl)"
    r"|n['\u2019]t\b(?! stand)",
    re.I,
)

Trouble = dict[str, Any]


def track(mind: Mind, message: Labelled, tone: Tone) -> None:
    """Frustration about something opens a trouble. Coming back to it, or saying that it is solved, closes it."""
    now, about = mind.clock.now().timestamp(), subject_stems(message.text) - _VENTING
    solved = says_solved(message.text)
    with mind.state.edit(_STATE, list[Trouble]()) as troubles:
        for trouble in list(troubles):
            fresh, same = now - trouble["at"] < _SOONEST, bool(about & subject_stems(trouble["text"]))
            trouble.pop("raised", None)  # still set only if that turn failed, so it was never asked
            if (solved and (fresh or same)) or (same and not fresh) or now - trouble["at"] > _LATEST:
                troubles.remove(trouble)
        is_new = all(now - trouble["at"] >= _SOONEST for trouble in troubles)
        is_trouble = tone.frustration > FRUSTRATED and about and _GONE_WRONG.search(message.text)
        if is_trouble and is_new and not solved and not corrects(message.text):
            words = derive(clip(message.text, 140), message)
            troubles[:] = [*troubles, words.to_json() | {"at": now}][-_MOST:]


def raise_one(mind: Mind, turn: str) -> Labelled | None:
    """Marks the oldest trouble that is due as raised in `turn`, and returns a prompt line about it."""
    now = mind.clock.now().timestamp()
    with mind.state.edit(_STATE, list[Trouble]()) as troubles:
        due = next((trouble for trouble in troubles if now - trouble["at"] >= _SOONEST), None)
        if due is None:
            return None
        due["raised"] = turn
    words = Labelled.from_json(due)
    return derive(f'Last time the owner was stuck on this: "{words.text}" End by asking how that went.', words)


def close_raised(mind: Mind, turn: str, reply: str) -> Labelled | None:
    """Drops the trouble raised in `turn`. Returns the question if the reply lacks it, as a small model's does."""
    with mind.state.edit(_STATE, list[Trouble]()) as troubles:
        raised = [Labelled.from_json(trouble) for trouble in troubles if trouble.get("raised") == turn]
        troubles[:] = [trouble for trouble in troubles if trouble.get("raised") != turn]
    if not raised or ("?" in reply and subject_stems(reply) & (subject_stems(raised[0].text) - _VENTING)):
        return None
    words, about = raised[0], f': "{raised[0].text}"'
    for article, thing in subjects(words.text)[:1]:
        about = f" about {'your' if article in ('my', 'our') else 'the'} {thing}."
    return derive(f"Last time you were frustrated{about} How did that go?", words)


def dismiss(mind: Mind) -> None:
    mind.state.write(_STATE, [])
