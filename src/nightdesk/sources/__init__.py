"""Turns a source (a PDF, a Word file, a spreadsheet, a web page, plain text or markdown) into entries."""
