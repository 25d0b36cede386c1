"""The parameters of a search, as the result page and the API both take them."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.functional import cached_property

from search import query, results
from search.gate import Reader
from search.models import Collection, Source
from search.query import Query, QueryError
from search.results import Results
from search.retrieval import Filters

_NO_SUCH = 0  # An id that nothing has: a closed source and a missing one give the same answer.


@dataclass
class Asked:
    reader: Reader
    parameters: Mapping[str, str]

    @property
    def text(self) -> str:
        return self.get("s")

    @cached_property
    def query(self) -> Query:
        return query.parse(self.text, exact=self.is_on("exact"))

    @property
    def page(self) -> int:
        return self.number("page", "The page must be a number from 1 up.", 1, 10**9) or 1

    @cached_property
    def source(self) -> Source | None:
        return self.reader.source_named(self.get("source")) if self.get("source") else None

    @cached_property
    def collection(self) -> Collection | None:
        return self.reader.collection_named(self.get("archive")) if self.get("archive") else None

    def get(self, name: str) -> str:
        return self.parameters.get(name, "").replace("\0", " ").strip()

    def is_on(self, name: str) -> bool:
        return self.get(name).lower() in ("1", "true", "on")

    def number(self, name: str, complaint: str, least: int, most: int) -> int | None:
        if not (text := self.get(name)):
            return None
        if not (text.isdecimal() and len(text) <= 10) or not least <= int(text) <= most:
            raise QueryError(complaint)
        return int(text)

    def search(self, *, size: int, hit_limit: int) -> Results:
        return results.search(self.reader, self.query, self.filters(), page=self.page, size=size, hit_limit=hit_limit)

    def filters(self) -> Filters:
        complaint = "Write each year with digits alone, such as 1874."
        year_from, year_to = (self.number(name, complaint, 0, 9999) for name in ("periodFrom", "periodTo"))
        if year_from is not None and year_to is not None and year_from > year_to:
            raise QueryError(f"The period ends before it begins. Try from {year_to} to {year_from}.")
        source_id = (self.source.id if self.source else _NO_SUCH) if self.get("source") else None
        collection_id = (self.collection.id if self.collection else _NO_SUCH) if self.get("archive") else None
        if self.is_on("undated"):
            return Filters(None, None, source_id, collection_id, only_undated=True)
        return Filters(year_from, year_to, source_id, collection_id)
