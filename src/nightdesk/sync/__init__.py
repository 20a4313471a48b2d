"""Keeping one mind on several machines through a git remote."""
