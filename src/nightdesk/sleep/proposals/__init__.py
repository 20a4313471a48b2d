"""A model proposes facts, and one verifier decides which of them the owner really said."""
