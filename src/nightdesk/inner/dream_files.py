"""Files that a dream writes and the waking assistant reads."""

TOMORROW = "dreams/tomorrow.md"
NOTES = "memory/self/notes.md"
