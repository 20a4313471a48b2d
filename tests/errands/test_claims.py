import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightdesk.embedding.encoder import encoder
from nightdesk.errands.claims import Claim, claims_in


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("I'll remind you at 11 to ring the vet.", "reminder"),
        ("I've added leeks to your shopping list.", "list"),
        ("Your meeting has been moved to Monday.", "event"),
        ("I've noted that you take the early bus.", "memory"),
        ("I've saved the speech to workspace/toast.md.", "file"),
        ("I've sent the email to Rosa.", "sent"),
        ("I've booked a taxi for you.", "other"),
    ],
)
def test_a_claim_is_found_with_its_kind(sentence, kind):
    assert claims_in(encoder(), f"Of course! {sentence} Anything else?") == [Claim(sentence, kind)]


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Noted.",
        "Done.",
        "Sounds good.",
        "Got it",
        "Okay",
        "Shall I set a reminder for the vet?",
        "I haven't saved it, and I can't send email.",
        "You moved to Hull in 2021. Your list has leeks.",
        "1. Set the oven to 200.\n2. Add the leeks.",
        "I've shortened it a little.",
        "```\n# I've saved the file.\n```",
        "> I've sent the email to Rosa.",
        "- [x] Booked the taxi",
        "You could say: \"Sorry for the wait. I've sent the payment. I'll let her know.\"",
        "Here is a draft:\n\nDear Rosa,\n\nI've booked the hall. I'll send the invitations.\n\nBest wishes,\nKit",
    ],
)
def test_other_sentences_are_not_claims(reply):
    assert claims_in(encoder(), reply) == []


def test_a_claim_after_a_drafted_letter_is_found():
    reply = "Dear Rosa,\n\nI've booked the hall.\n\nBest wishes,\nKit\n\nI've sent the email."
    assert claims_in(encoder(), reply) == [Claim("I've sent the email.", "sent")]


def test_a_long_reply_is_read_at_its_ends():
    filler = "Leeks like rich soil. " * 200
    reply = f"I've added leeks to your list. {filler}I've sent the email. {filler}I'll remind you at 9."
    assert [claim.kind for claim in claims_in(encoder(), reply)] == ["list", "reminder"]


def test_nothing_is_found_without_the_embedding_model():
    assert claims_in(None, "I'll remind you at 9.") == []


@settings(max_examples=30)
@given(st.text(max_size=60))
def test_a_claim_is_quoted_as_it_was_written(noise):
    reply = f"I've added **leeks** to your list.\n\n{noise}"
    found = claims_in(encoder(), reply)
    assert found
    assert all(claim.sentence in reply for claim in found)
