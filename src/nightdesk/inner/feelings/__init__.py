"""The assistant's simulated feelings: how they are appraised, kept and dropped."""
