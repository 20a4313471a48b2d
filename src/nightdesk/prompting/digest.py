"""The weekly digest: what was said and learned, how the jobs fared, and the week ahead. It needs no model."""

from collections import Counter
from datetime import datetime, timedelta

from nightdesk.agenda import calendars
from nightdesk.agenda.runs import Runs
from nightdesk.desk import Desk
from nightdesk.language.text import clip
from nightdesk.memory.logs import OWNER, log_path
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.prompting.brief import in_sections, personal, promises, quoted
from nightdesk.store.layout import MEMORY

_WEEK = timedelta(days=7)


def weekly_digest(desk: Desk) -> Labelled | None:
    mind, now = desk.mind, desk.mind.clock.now()
    days = [now.date() - timedelta(back) for back in range(_WEEK.days)]
    said = [sum(entry.speaker == OWNER for entry in mind.document(log_path(day)).entries) for day in days]
    learned = [entry for entry in mind.document(MEMORY).entries if entry.meta.get("since", "") >= str(days[-1])]
    runs = [run for run in Runs(mind).history() if now - datetime.fromisoformat(run["at"]) < _WEEK]
    failures = Counter(run["job"] for run in runs if run["outcome"] == "failed")
    calendars.refresh(mind, None)
    ahead = [each for each in calendars.between(mind, now, now + _WEEK) if each.event]
    talk = f"{sum(said)} {'message' if sum(said) == 1 else 'messages'} from you, on {sum(map(bool, said))} of 7 days"
    return in_sections(
        {
            "This week": [personal(talk)] if any(said) else [],
            "Learned": [quoted(entry) for entry in sorted(learned, key=lambda entry: -entry.importance)],
            "Open promises": promises(mind),
            "Failed runs": [personal(f"{job}: {count}") for job, count in failures.most_common()],
            "Next week": [derive(f"{e.start:%a} {e.clock} {clip(e.title.text, 140)}", e.title) for e in ahead],
        }
    )
