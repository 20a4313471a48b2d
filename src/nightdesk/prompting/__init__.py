"""What is in view right now: prompt, focus, scratchpad, wake patterns."""
