"""Forgetting: finds some words and all that was made from them, and erases it from files, state and history."""
