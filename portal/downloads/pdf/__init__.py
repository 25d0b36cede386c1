"""Searchable PDF. Each page is made alone, and the document is bound from them at the end."""
