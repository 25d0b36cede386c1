"""What ingest refuses. The pixel limits are in iiif.originals."""

MOST_FILE_BYTES = 100_000_000
MOST_WORDS = 200_000
MOST_CHARACTERS = 4_000_000
MOST_UNPACKED_BYTES = 200_000_000_000
MOST_UNPACKED_RATIO = 500
MOST_MEMBERS = 2_000_000
DEEPEST_NESTING = 3
FATAL = "it crashes or hangs the process that reads it"


class Refusal(Exception):
    """A file that cannot be loaded. The message is the cause, to follow the file's name."""
