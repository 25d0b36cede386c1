"""This feature's part of the outsider's walk in test_canaries."""

ADDRESSES = ""
SEARCHING_ADDRESSES = ""


def plant():
    pass
