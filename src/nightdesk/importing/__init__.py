"""Moving in: notes, chats, skills and jobs from other assistants."""
