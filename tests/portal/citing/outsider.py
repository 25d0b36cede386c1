"""This feature's part of the outsider's walk in test_canaries."""

ADDRESSES = """
    /p/{id}/cite /p/{id}/cite?n=0 /p/{id}/cite?xywh=0,0,1000,800 /p/{id}/cite.ris?n=0 /p/{id}/cite.ged?xywh=0,0,1000,800
    /p/{id}/clipping.jpg?n=0 /p/{id}/preview.jpg /sources/{slug}/go?to=2 /sources/{slug}/{n}/?n=0
"""
SEARCHING_ADDRESSES = ""


def plant():
    pass
