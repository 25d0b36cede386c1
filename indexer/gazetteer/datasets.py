"""Loads and removes datasets."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from django.db import DataError, transaction
from django.db.models import ProtectedError

from indexer.gazetteer import default, inputs, merging, namesakes, persons, registers, storing, weighing
from indexer.gazetteer.formats import recognising
from indexer.gazetteer.records import EntryRecord, Places, Refuse
from indexer.gazetteer.storing import Row, Tables, Tally
from indexer.limits import Refusal
from indexer.mentions.asking import relink_everything
from indexer.report import Report
from search import database
from search.models import Dataset, Entry, Place

_ENTRIES = Tables(
    "search_entry",
    "register",
    dict.fromkeys(("type", "name", "identifier", "url", "note"), "text")
    | {"first_year": "int2", "last_year": "int2", "place_id": "int8"},
    "entry_id",
    {"key": "text"},
)
_UNREADABLE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError)
_MOST_NAMED_FOR_ONE_CAUSE = 50
_LONGEST_KEY = 300


@dataclass
class Load:
    report: Report
    type: str | None = None
    utm_zone: int | None = None
    credit: str = ""
    geonames_url: str = inputs.GEONAMES_URL
    _labels: dict[str, str] = field(default_factory=dict)

    def run(self, given: Iterable[str]) -> None:
        default.prepare()
        for one in (path for named in given for path in inputs.in_folder(named)):
            try:
                for file in inputs.files(one, self.geonames_url):
                    self._load(file)
            except (Refusal, *_UNREADABLE) as error:
                self.report.refuse(one, _cause(error))

    def _load(self, file: inputs.File) -> None:
        if not file.is_data:
            self.report.say(f"Passed over {file.label}: by its name, it is not data.")
            return
        causes = Counter[str]()

        def refuse(row: str, cause: str) -> None:
            causes[cause] += 1
            if causes[cause] <= _MOST_NAMED_FOR_ONE_CAUSE:
                self.report.refuse(f"{file.label}, {row}", cause)

        try:
            with transaction.atomic():
                tally, noun = self._store(file, refuse)
                if tally.has_changes:
                    relink_everything()
        except (Refusal, DataError, *_UNREADABLE) as error:
            self.report.refuse(file.label, _cause(error))
        else:
            self._labels[file.dataset] = file.label
            changes = ", ".join(f"{n:,} {what}" for what, n in tally._asdict().items() if n and what != "size")
            self.report.say(f"{file.dataset}: {tally.size:,} {noun} ({changes or 'unchanged'})")
        for cause, count in causes.items():
            if count > _MOST_NAMED_FOR_ONE_CAUSE:
                self.report.refuse(f"{file.label}, {count - _MOST_NAMED_FOR_ONE_CAUSE:,} more rows", cause)

    def _store(self, file: inputs.File, refuse: Refuse) -> tuple[Tally, str]:
        name = file.dataset
        if self._labels.get(name, file.label) != file.label:
            raise Refusal(f"it would replace {self._labels[name]}, which has the same name; rename one of them")
        content = recognising.read(file, refuse, self.type, self.utm_zone)
        before = Dataset.objects.filter(name=name).first()
        if name == default.NAME or (before and before.is_register == isinstance(content, Places)):
            raise Refusal(f"another kind of dataset is called {name}; rename the file")
        origin = content.origin._replace(
            credit=self.credit or content.origin.credit or (before.credit if before else "")
        )
        if isinstance(content, Places):
            tally = storing.store_places(name, origin, content.records)
            return tally, "place" if tally.size == 1 else "places"
        tally = storing.store(_ENTRIES, name, origin, _entry_rows(content.records))
        return tally, "entry" if tally.size == 1 else "entries"


@transaction.atomic
def remove(name: str) -> None:
    storing.take_turn()
    if name == default.NAME or not Dataset.objects.filter(name=name).delete()[0]:
        raise Refusal("the default cannot be removed" if name == default.NAME else "no such dataset is loaded")
    for table, model, column in (("search_place", Place, "dataset"), ("search_entry", Entry, "register")):
        owner = f"{table.removeprefix('search_')}_id"
        database.rows(f"DELETE FROM {table}name USING {table} one WHERE one.id = {owner} AND {column} = %s", [name])
        ids = model.objects.filter(**{column: name}).values_list("id", flat=True)
        for batch in storing.batches(list(ids)):
            try:
                model.objects.filter(id__in=batch).delete()
            except ProtectedError as error:
                raise Refusal("staff have linked names to it; change those links first") from error
    merging.merge()
    relink_everything()


def _cause(error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    return getattr(error, "strerror", None) or f"it is damaged ({str(error).partition(chr(10))[0]})"


def _entry_rows(records: Iterable[EntryRecord]) -> Iterator[list[Row]]:
    seats: dict[str, int | None] = {"": None}
    for batch in storing.batches(records):
        for text, name in namesakes.find({one.seat for one in batch} - seats.keys()).items():
            choice = weighing.choose(name, weighing.weights(name, weighing.Setting()), weighing.unknown(name) / 10)
            seats[text] = choice[0].id if choice and choice[1] >= weighing.SURE else None
        yield [
            Row(
                one.code,
                (one.type, one.name, one.identifier, one.url, one.note, one.first_year, one.last_year, seats[one.seat]),
                [(key[:_LONGEST_KEY],) for key in _keys(one)],
            )
            for one in batch
        ]


def _keys(entry: EntryRecord) -> list[str]:
    names = (entry.name, *entry.other_names)
    if entry.type == "person":
        return sorted({key for name in names for key in persons.keys_of_entry(name) if key})
    return sorted({key for name in names if (key := registers.key(entry.type, name))})
