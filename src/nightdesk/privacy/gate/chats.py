"""The gate's last word on a message for a phone."""

from nightdesk.errors import PrivacyRefusal
from nightdesk.privacy.gate.ledger import Ledger
from nightdesk.privacy.labels import Labelled


def clear_for_chat(ledger: Ledger, channel: str, purpose: str, text: Labelled, may_carry_private: bool) -> None:
    """Refuses it, or enters it in the ledger.

    The daemon has no room for a classifier, so `text` must already be private wherever `Gate.objection` objects.
    """
    if text.private and not may_carry_private:
        raise PrivacyRefusal(f"Nothing was sent to {channel}: it holds private text.")
    ledger.record(f"{channel} (trusted)" if text.private else channel, purpose, [text], text.text)
