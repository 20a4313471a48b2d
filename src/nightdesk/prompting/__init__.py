"""Builds prompts, and the briefs and greetings that need no model."""
