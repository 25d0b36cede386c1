"""A source's tables as a name register."""
