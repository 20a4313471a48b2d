"""Controls the pointer and the keyboard."""
