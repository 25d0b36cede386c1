"""PDF, text, ALTO and CSV, made at once or in the background."""
