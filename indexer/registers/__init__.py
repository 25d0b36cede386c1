"""Makes a source’s name register from its served text."""
