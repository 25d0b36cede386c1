"""This feature's part of the outsider's walk in test_canaries."""

from indexer.correcting.models import Correction
from indexer.masking.acts import Editor
from portal.models import User
from search.models import Page
from tests.driving import reader
from tests.portal.correcting.desk import correct, lines, undo

ADDRESSES = """
    /p/{id}/correct /p/{id}/correct?line=1&from={n} /p/{id}/history /p/{id}/history?line=0 /p/{id}/undo
    /account/corrections/ /review/corrections/ /review/corrections/?list=adrift
"""
SEARCHING_ADDRESSES = ""


def plant():
    reader("member")
    for page in Page.objects.filter(source__slug__startswith="gjemt"):
        undo(page, correct(page, 0, f"{lines(page)[0]} kanarifugl"))
    Correction.objects.update(author=User.objects.get(username="member"))  # As if it had once been open.
    page = Page.objects.get(source__slug="aapen", number=3)
    correct(page, 0, f"{lines(page)[0]} kanarinavn f.nr. 01015047312", by="member")
    correct(page, 0, f"{lines(page)[0]} kanarinavn")
    Editor(page, "staff").hide_words("kanarinavn")
