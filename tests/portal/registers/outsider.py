"""This feature's part of the outsider's walk in test_canaries."""

ADDRESSES = " /registers/ "
SEARCHING_ADDRESSES = ""


def plant():
    pass
