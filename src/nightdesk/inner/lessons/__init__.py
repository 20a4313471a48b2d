"""Rules and how-tos learned from the owner's corrections and from what worked."""
