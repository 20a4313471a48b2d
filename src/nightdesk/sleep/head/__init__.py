"""A small classifier that says whether a statement will last, and which slot (home, employer, car...) it fills."""
