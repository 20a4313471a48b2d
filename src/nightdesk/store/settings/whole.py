"""All the sections together, loaded from a mind."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import cast

from nightdesk.errors import NightdeskError
from nightdesk.store.encoding import NotText, decode
from nightdesk.store.files import read_bytes
from nightdesk.store.layout import FORMAT, SETTINGS
from nightdesk.store.settings import setting
from nightdesk.store.settings.caldav import CaldavSettings
from nightdesk.store.settings.channels import ChannelSettings
from nightdesk.store.settings.desktop import DesktopSettings
from nightdesk.store.settings.documents import DocumentSettings
from nightdesk.store.settings.groups import GroupSettings
from nightdesk.store.settings.inner import InnerSettings
from nightdesk.store.settings.languages import NAMES, code_of
from nightdesk.store.settings.models import CloudSettings, ModelSettings
from nightdesk.store.settings.privacy import PrivacySettings
from nightdesk.store.settings.reading import compose, read_section
from nightdesk.store.settings.recall import RecallSettings
from nightdesk.store.settings.rhythm import RhythmSettings
from nightdesk.store.settings.sleep import SleepSettings
from nightdesk.store.settings.tools import ToolSettings


@dataclass(frozen=True)
class Settings:
    format: int = setting(FORMAT, "The version of the mind's format. Leave it as it is.")
    timezone: str = setting("", "Your time zone, such as Europe/Berlin. Empty means the machine's.")
    languages: tuple[str, ...] = setting(
        ("en",),
        "Your languages, the main one first, such as [de, en]. Any but English downloads a second embedding model, and rebuilds the index.",
    )
    models: ModelSettings = field(default_factory=ModelSettings)
    cloud: CloudSettings = field(default_factory=CloudSettings)
    privacy: PrivacySettings = field(default_factory=PrivacySettings)
    recall: RecallSettings = field(default_factory=RecallSettings)
    documents: DocumentSettings = field(default_factory=DocumentSettings)
    rhythm: RhythmSettings = field(default_factory=RhythmSettings)
    caldav: CaldavSettings = field(default_factory=CaldavSettings)
    channels: ChannelSettings = field(default_factory=ChannelSettings)
    groups: GroupSettings = field(default_factory=GroupSettings)
    sleep: SleepSettings = field(default_factory=SleepSettings)
    inner: InnerSettings = field(default_factory=InnerSettings)
    tools: ToolSettings = field(default_factory=ToolSettings)
    desktop: DesktopSettings = field(default_factory=DesktopSettings)

    def __post_init__(self) -> None:
        if unknown := [written for written in self.languages if not code_of(written)]:
            raise ValueError(f"`languages` lists {unknown[0]!r}. Choose among: {', '.join(NAMES)}.")

    @cached_property
    def other_languages(self) -> tuple[str, ...]:
        """The codes of the listed languages, less English, which is always understood."""
        return tuple(dict.fromkeys(code for code in map(code_of, self.languages) if code and code != "en"))


def load_settings(root: Path) -> Settings:
    try:
        node = compose(decode(read_bytes(root / SETTINGS) or b""))
    except NotText:
        raise NightdeskError(f"{SETTINGS} is not a text file. Save it as UTF-8.") from None
    # Before anything else: a later format may have settings that we don't know.
    for key, value in node.value if node is not None and node.id == "mapping" else ():  # type: ignore[attr-defined]
        if key.value == "format" and str(value.value).isdecimal() and int(value.value) > FORMAT:
            raise NightdeskError(
                f"{SETTINGS}: this mind has format {value.value}, and this Nightdesk reads up to {FORMAT}. Upgrade Nightdesk."
            )
    return cast(Settings, read_section(Settings, node))
