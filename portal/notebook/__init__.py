"""What a reader keeps: searches, clippings, notes and alerts."""
