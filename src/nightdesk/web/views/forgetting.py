"""Forgetting: what would go, and erasing what is still ticked. The words come in a body, never in an address."""

from nightdesk.agenda.approvals import Action
from nightdesk.errors import UsageError
from nightdesk.forget import listing, tombstones
from nightdesk.forget.documents import with_pages
from nightdesk.forget.erase import erase, finish_interrupted
from nightdesk.forget.plan import Plan, find, find_refs
from nightdesk.forget.purge import check_forgettable, check_purgeable
from nightdesk.recall.rows import is_fact
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.shared_json import question_json


def what_would_go(request: ApiRequest) -> Json:
    """For `text`, or the entry `ref`. With neither and `purge`, for all that was forgotten before."""
    (check_purgeable if request.flag("purge") else check_forgettable)(request.mind)
    finished = finish_interrupted(request.desk)
    plan, asked = _plan(request)
    return {
        "question": None if plan.is_empty else question_json(asked.key, asked.kind, asked.detail, False, asked.items),
        "left": list(with_pages(plan.left, plan.pages)),
        "finished": finished and finished.summary,
    }


def erase_ticked(request: ApiRequest) -> Json:
    """`key` names the list that the owner saw."""
    purge, (plan, asked) = request.flag("purge"), _plan(request)
    if request.text("key") != asked.key:
        raise UsageError("Nothing was erased: your notes have changed since this list was made. Look again.")
    unticked = listing.numbers_of(plan, request.text("unticked", "").split())
    plan = listing.without(request.mind, plan, unticked, purge)
    if plan.is_empty or (unticked and not (plan.matches or plan.old_versions)):
        return {"said": "Nothing was erased."}
    return {"said": erase(request.desk, plan, purge).summary}


def _plan(request: ApiRequest) -> tuple[Plan, Action]:
    mind, purge, text = request.mind, request.flag("purge"), request.text("text", "").strip()
    if ref := request.text("ref", ""):
        # A fact goes by its words, which also finds the message that it came from.
        hit = request.desk.recall.by_ref(ref)
        by_words = hit and is_fact(hit.entry) and hit.entry.text
        plan = find(mind, request.desk.recall, by_words, purge) if by_words else find_refs(mind, [ref], purge)
    elif purge and not text:
        plan = find_refs(mind, tombstones.forgotten(mind.read(tombstones.PATH)), in_history=True)
    else:
        plan = find(mind, request.desk.recall, text, purge)
    return plan, listing.question(plan, "erase all this, from git history too" if purge else "erase all this")
