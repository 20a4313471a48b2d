"""What left this machine, and what it cost."""

from dataclasses import asdict
from datetime import timedelta

from nightdesk.web.api_request import ApiRequest, Json

_CALLS_A_PAGE = 25
_DAYS_PLOTTED = 30


def calls(request: ApiRequest) -> Json:
    gate, caps, today = request.desk.gate, request.mind.settings.cloud, request.mind.clock.now().date()
    sent = gate.ledger.calls()[::-1]
    days = {str(today - timedelta(ago)): 0.0 for ago in reversed(range(_DAYS_PLOTTED))}
    for call in sent:
        if call.when[:10] in days:
            days[call.when[:10]] += call.dollars
    items, following = request.page(sent, _CALLS_A_PAGE)
    return {
        "items": list(map(asdict, items)),
        "next": following,
        "total": len(sent),
        "days": list(days.items()),
        "today": asdict(gate.budget.spent()),
        "caps": {"tokens": caps.daily_tokens, "dollars": caps.daily_dollars},
    }


def payload(request: ApiRequest) -> Json:
    return {"text": request.desk.gate.ledger.payloads().get(request.text("id"))}
