"""Errands for a small model: a head picks the errand, the model fills in its arguments, and code does the rest."""
