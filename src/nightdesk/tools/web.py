"""The tools that read a web page's main text, and search the web through the owner's SearXNG."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from nightdesk.errors import NightdeskError
from nightdesk.language.text import clip
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.tools.tool import Context, Tool, text_spec

_PAGE_CHARACTERS = 12_000
_BYTES_PARSED = 3_000_000
_LONGEST_QUERY = 400
_MOST_RESULTS = 6


def _main_text(content: bytes, media_type: str) -> str:
    page: bytes | str = content
    if charset := re.search(r"charset=[\"']?([\w-]+)", media_type):
        with suppress(LookupError, ValueError):
            page = content.decode(charset[1], errors="replace")
    if "html" in media_type or not media_type:
        import trafilatura

        return str(trafilatura.extract(page, include_comments=False) or trafilatura.html2txt(page))
    if re.match(r"text/|application/(?:[\w.-]+\+)?(?:json|xml)\b", media_type):
        return page if isinstance(page, str) else page.decode(errors="replace")
    raise NightdeskError(f"That address holds {media_type}, which is not text.")


def _with_scheme(address: str) -> str:
    return address if "://" in address else f"https://{address}"


def _was_typed(url: str, message: str) -> bool:
    """An address that the owner typed carries nothing else that the model has read."""
    words = re.findall(r"https?://[^\s<>\"]+|[\w-]+\.[^\s<>\"]+", message)
    # Punctuation after an address may be its own, or the sentence's.
    forms = {form for word in words for form in (word, word.rstrip(".,;:!?'"), word.rstrip(".,;:!?')]"))}
    return url.rstrip("/") in {_with_scheme(form).rstrip("/") for form in forms}


def _read_page(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    desk, url = context.desk, _with_scheme(arguments["url"].strip())
    typed = _was_typed(url, context.message.text)
    address = replace(context.message, text=url) if typed else context.derived(url)
    page = desk.gate.fetch(address, "read a web page", desk.mind.settings.tools.private_addresses)
    text = _main_text(page.content[:_BYTES_PARSED], page.content_type.lower())
    text = text[:_PAGE_CHARACTERS] + ("\n[The rest of the page is left out.]" if len(text) > _PAGE_CHARACTERS else "")
    return desk.classifier.label(text or "The page has no text.", Origin.OUTSIDE, address.sources)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _search_web(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    desk, words = context.desk, " ".join(arguments["query"].split())
    if not 0 < len(words) <= _LONGEST_QUERY:
        raise NightdeskError(f"Give a query of 1 to {_LONGEST_QUERY} characters.")
    # The owner's own words carry nothing else that the model has read.
    typed = _words(words) <= _words(context.message.text)
    query = replace(context.message, text=words) if typed else context.derived(words)
    results = desk.gate.search(query)[:_MOST_RESULTS]
    lines = [
        f"{number}. {clip(found.title, 150)}\n   {clip(found.url, 500)}\n   {clip(found.snippet, 350)}".rstrip()
        for number, found in enumerate(results, 1)
    ]
    text = "\n".join(["The first results of the search:", *lines]) if lines else "The search found nothing."
    return desk.classifier.label(text, Origin.OUTSIDE, query.sources)


READ_PAGE = Tool(
    text_spec("read_page", "Read the main text of a web page.", url=""),
    _read_page,
    effect="sends",
    in_words=lambda arguments: f"read the page {arguments['url']}",
)
SEARCH_WEB = Tool(
    text_spec("search_web", "Search the web.", query=""),
    _search_web,
    effect="sends",
    in_words=lambda arguments: f"search the web for “{arguments['query']}”",
    available=lambda settings: settings.tools.searxng,
)
