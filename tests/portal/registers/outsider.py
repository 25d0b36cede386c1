"""This feature's part of the outsider's walk in test_canaries."""

import tempfile
from pathlib import Path

from tests.portal.registers import ledgers

ADDRESSES = """
    /registers/ /registers/?name=kanar* /registers/?any=kanarifugel /registers/?origin=Tromsø&sort=-date
    /registers/rows.csv /registers/?any=01015047312
    /registers/gjemt-r/ /registers/gjemt-r/rows.csv /registers/{slug}/ /registers/{slug}/rows.csv
    /registers/gjemt-r/columns/ /registers/gjemt-r/remove/ /registers/gjemt-r/pages/
    /p/{id}/columns
"""
SEARCHING_ADDRESSES = ""


def plant():
    with tempfile.TemporaryDirectory() as folder:
        ledgers.load(Path(folder, "gjemt-r"), ["kanarifugl | Tromsø"], "--access", "staff", roles="name origin")
