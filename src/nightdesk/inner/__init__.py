"""Tone, feelings and lessons. They join a turn through its hooks."""
