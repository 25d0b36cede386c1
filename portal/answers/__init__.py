"""Asking the archive: answers in which every claim points to the words that bear it out."""
