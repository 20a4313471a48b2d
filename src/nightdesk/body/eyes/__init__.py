"""Finds text and controls in screenshots."""
