"""The languages that the setting `languages` may list: those that the multilingual encoder was trained on."""

_LISTING = """
ar Arabic, bg Bulgarian, ca Catalan, cs Czech, da Danish, de German, el Greek, en English, es Spanish, et Estonian,
fa Persian, fi Finnish, fr French, gl Galician, gu Gujarati, he Hebrew, hi Hindi, hr Croatian, hu Hungarian,
hy Armenian, id Indonesian, it Italian, ja Japanese, ka Georgian, ko Korean, ku Kurdish, lt Lithuanian, lv Latvian,
mk Macedonian, mn Mongolian, mr Marathi, ms Malay, my Burmese, nl Dutch, no Norwegian, pl Polish, pt Portuguese,
ro Romanian, ru Russian, sk Slovak, sl Slovene, sq Albanian, sr Serbian, sv Swedish, th Thai, tr Turkish, uk Ukrainian,
ur Urdu, vi Vietnamese, zh Chinese"""
NAMES = {code: name for code, name in map(str.split, _LISTING.split(","))}


def code_of(written: str) -> str | None:
    """The ISO 639-1 code for "de", "de_AT.UTF-8", "pt-BR" or "German"."""
    word = written.replace("-", "_").replace(".", "_").partition("_")[0].lower()
    word = "no" if word in ("nb", "nn") else word
    return next((code for code, name in NAMES.items() if word in (code, name.lower())), None)
