"""A letter that has waited is judged again before it goes, if the owner has edited a note or the settings since."""

import hashlib

from nightdesk.channels.letters import checked
from nightdesk.channels.mail import Mail, Posted
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.privacy import corrections
from nightdesk.privacy.labels import Labelled, kept_private
from nightdesk.store.files import stamp
from nightdesk.store.layout import SETTINGS
from nightdesk.store.mind import Mind

_FRESH_SECONDS = 60


def needs_a_second_look(mind: Mind, posted: Posted) -> bool:
    """It loads nothing, so the daemon may ask."""
    text = posted.letter.harmless or posted.letter.text
    has_waited = mind.clock.now().timestamp() - posted.at > _FRESH_SECONDS
    return has_waited and bool(text.sources) and not text.private and posted.judged_with != _version(mind)


def look_again(desk: Desk, channel: str) -> None:
    mail = Mail(desk.mind)
    for posted in mail.outbox(channel):
        if needs_a_second_look(desk.mind, posted):
            version = _version(desk.mind)
            if _judged(desk, posted.letter.harmless or posted.letter.text).private:
                mail.withhold(posted.key)
            mail.update(posted.key, judged_with=version)


def _judged(desk: Desk, text: Labelled) -> Labelled:
    try:
        return checked(desk, desk.classifier.label_again(text))
    except NightdeskError:
        return kept_private(text)


def _version(mind: Mind) -> str:
    stamps = [(path, stamp(mind.root / path)) for path in (*mind.markdown_files(), SETTINGS, corrections.PATH)]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
