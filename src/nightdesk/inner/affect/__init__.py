"""The owner's tone, and the assistant's own simulated feelings."""
