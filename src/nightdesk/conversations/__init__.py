"""Conversations: who speaks, who hears, what is in view, and how they are kept in the logs."""
