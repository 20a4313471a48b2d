"""Words, stems, negation and the like, with each language's words kept in data/.

To give a language its words, add its file there, named by its ISO 639-1 code. Functions that take a `Language` default to
English; the others read English only.
"""
