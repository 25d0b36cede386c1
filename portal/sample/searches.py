"""Searches that the home page offers while the sample is there."""

from typing import NamedTuple


class Search(NamedTuple):
    slug: str
    text: str


SEARCHES = (
    Search("sample-fjelberg-1883", '"av Fjelbergs tinglag"'),
    Search("sample-fjelberg-1883", "Haugen"),
    Search("sample-vejlby-1824", '"Maren Jensdatter"'),
    Search("sample-karlstad-1868", "spannmål"),
)
