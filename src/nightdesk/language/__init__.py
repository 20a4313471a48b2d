"""Words, stems and negation, with each language's words kept as data."""
