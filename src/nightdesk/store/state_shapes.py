"""What the readers of each state file rely on. A file that is not listed need only be of its default's type."""

from base64 import b64decode

from nightdesk.store.json_shapes import Shape, accepted_by, moment, only, row, seconds

_LABELLED = {"text": str, "private?": bool, "origin?": ("owner", "assistant", "outside", "dream"), "sources?": [str]}
_BYTES, _WHOLE_NUMBER = accepted_by(b64decode), accepted_by(int)
_PROGRESS = {"terms": str, "first_seen": seconds, "settled": seconds, "missing_since": seconds}
_ATTEMPTS = {"attempts?": int, "retry_at?": seconds, "failing?": bool}
_DELIVERY = {"key": str, "job": str, "due": moment, "delivered": moment, "late": bool, "reminder": bool, "read": bool}
_SENDING = {"served?": [int], "failures?": int, "retry_at?": seconds}
_CALL = {"id": str, "tokens?": float, "dollars?": float}
_MAIL = {"key": str, "channel": str, "at": seconds}
_RECEIVED = {
    "message": {"chat": str, "text": str, "attachments": [dict]},
    "secure": bool,
    "tries": int,
    "fetched": bool,
    "trouble": str,
}
_LETTER = {"text": _LABELLED, "styles": [dict], "buttons": [dict]}
_POSTED = {"chat": str, "letter": _LETTER, "done": [str], "failures": int, "retry_at": seconds}

VALUES: dict[str, Shape] = {
    "approvals": [{"key": str, "kind": str, "text": str, "answer": str}],
    "branches": [str],
    "bulletin": [_LABELLED | {"author": str, "at": moment}],
    "came-to-mind": [str],
    "channel-health": {str: {"heard?": seconds}},
    "channel-mail": {"keys?": [str], "received?": [_MAIL | _RECEIVED], "outbox?": [_MAIL | _POSTED]},
    "earlier-marks": {"facts?": [str], "noted?": str},
    "forgetting": {"target": dict, "purge": (str, None), "sent": [str]},
    "heartbeat": {str: only({"at": seconds, "mark": str, "alert?": (str, None)})},
    "housekeeping": {str: only({"seen?": str, "at?": seconds, "failures?": int})},
    "inbox": [_LABELLED | _DELIVERY | {"channels": [str]}],
    "inner-attempts": {str: row(str, _WHOLE_NUMBER, _WHOLE_NUMBER)},
    "jobs": {str: only(_PROGRESS | _ATTEMPTS | {"set_back_from?": (row(seconds, seconds), None)})},
    "journal": {
        "message": str,
        "by_owner": bool,
        "files": {str: row((str, None), (_BYTES, None))},
        "moves?": {str: str},
    },
    "machine": {"name?": str, "host?": str, "root?": str, "inode?": int},
    "memory-size": {"size?": int, "told?": (str, None)},
    # Earlier releases kept the attempts of one message only.
    "notifying": ({str: _SENDING}, only(_SENDING | {"key?": str})),
    "own-changes": {str: seconds},
    "own-files": {str: str},
    "own-models": {str: str},
    "page-conversations": [{"conversation": str, "at": moment, "route": str, "cloud_once": bool}],
    "page-drafts": [{"conversation": str, "text": str}],
    "presence": {str: seconds},
    "server-tools": {str: {"key?": str, "until": seconds, "tools": [dict]}},
    "spending": {str: {str: float}},
    "strength": {str: row(float, seconds, float, float)},
    "sync": {
        "remote?": (str, None),
        "shared?": (str, None),
        "replacing?": ({"merged": str, "onto": (str, None), "sides": [str]}, None),
    },
    "tone-corrections": {str: row(float, seconds)},
    "troubles": [_LABELLED | {"at": seconds}],
}
RECORDS: dict[str, Shape] = {
    "held": {"path": str, "text?": str, "without?": _BYTES, "written?": _BYTES, "moves?": int},
    "history": {"text": str},
    "job-history": {"job": str, "at": moment, "due": (moment, None), "outcome": str, "detail": str},
    "outbound": (_CALL | {"when": moment, "where": str, "why": str, "size": int}, only(_CALL)),
    "outbound-payloads": {"id": str, "when": moment, "where": str, "text": str},
}
