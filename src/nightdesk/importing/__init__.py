"""Imports notes, chats, documents, skills and jobs from other assistants."""
