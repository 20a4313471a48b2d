"""What `doctor` says of privacy settings that match nothing, and so protect nothing."""

import glob
import os
from collections.abc import Iterator

from nightdesk.errors import Finding
from nightdesk.privacy.paths import is_named
from nightdesk.privacy.terms import holds_a_term
from nightdesk.sources.places import source_files
from nightdesk.store.mind import Mind


def idle_settings(mind: Mind) -> Iterator[Finding]:
    settings = mind.settings.privacy
    if not (settings.paths or settings.terms):
        return
    notes = list(mind.markdown_files())
    files = [*notes, *(path for path, _ in source_files(mind))]
    for pattern in settings.paths:
        place = os.path.join(glob.escape(str(mind.root)), os.path.expanduser(pattern))
        if not (glob.glob(place) or any(is_named(mind.root, [pattern], path) for path in files)):
            yield Finding(
                False,
                f"`{pattern}` under privacy.paths in nightdesk.yaml matches no file or folder, so it protects nothing. "
                "Mend its spelling, or remove it.",
            )
    # Numbered, since a term is itself private and this report is what people paste when they ask for help.
    for number, term in enumerate(settings.terms, 1):
        if not any(holds_a_term((term,), f"{path} {mind.read(path)}") for path in reversed(notes)):
            yield Finding(
                True,
                f"Term {number} under privacy.terms is in none of your notes yet. If it should be, check its spelling.",
            )
