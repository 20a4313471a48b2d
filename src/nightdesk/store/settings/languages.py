"""The languages that the setting `languages` may list: those that the multilingual encoder was trained on."""

import locale
import os
from collections.abc import Iterable, Sequence

from nightdesk.store.layout import SETTINGS

_LISTING = """
ar Arabic, bg Bulgarian, ca Catalan, cs Czech, da Danish, de German, el Greek, en English, es Spanish, et Estonian,
fa Persian, fi Finnish, fr French, gl Galician, gu Gujarati, he Hebrew, hi Hindi, hr Croatian, hu Hungarian,
hy Armenian, id Indonesian, it Italian, ja Japanese, ka Georgian, ko Korean, ku Kurdish, lt Lithuanian, lv Latvian,
mk Macedonian, mn Mongolian, mr Marathi, ms Malay, my Burmese, nl Dutch, no Norwegian, pl Polish, pt Portuguese,
ro Romanian, ru Russian, sk Slovak, sl Slovene, sq Albanian, sr Serbian, sv Swedish, th Thai, tr Turkish, uk Ukrainian,
ur Urdu, vi Vietnamese, zh Chinese"""
NAMES = {pair.split()[0]: pair.split()[1] for pair in _LISTING.split(",")}


def code_of(written: str) -> str | None:
    """The ISO 639-1 code for "de", "de_AT.UTF-8", "pt-BR" or "German"."""
    word = written.replace("-", "_").replace(".", "_").partition("_")[0].lower()
    word = "no" if word in ("nb", "nn") else word
    return next((code for code, name in NAMES.items() if word in (code, name.lower())), None)


def locale_name() -> str:
    """Such as "de_AT.UTF-8", or on Windows "German_Austria"."""
    named = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None)
    return named or locale.setlocale(locale.LC_CTYPE)


def proposal(found: Iterable[str], listed: Sequence[str], where: str) -> str:
    """Advice to list those of the `found` languages that can be, and are not yet. Empty if there are none."""
    new = [code for code in map(code_of, found) if code and code not in (*listed, "en")]
    if not new:
        return ""
    names, codes = " and ".join(NAMES[code] for code in new), ", ".join([*listed, *new, "en"])
    return (
        f"{where} {names}. To have that understood, put `languages: [{codes}]` in {SETTINGS}; "
        "this downloads a model of 470 MB. Until then such text is harder to find, and counts as private."
    )
