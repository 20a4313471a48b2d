"""Works the desktop: reads the screen (eyes), transcribes sound (ears), and moves the mouse and types (hands)."""
