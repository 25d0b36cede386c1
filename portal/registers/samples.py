"""A table as it is transcribed, and as it would be read, for staff to judge their settings by."""

from typing import Any

from indexer.registers import describing, dittos, grids
from indexer.registers.pages import Sheet
from portal.registers import showing
from search.registers import columns

_ROWS, _PREVIEWED, _EXAMPLES = 8, 40, 3


def first_rows(grid: grids.Grid) -> list[list[str]]:
    rows, width = list(grid.values())[:_ROWS], grids.width(grid)
    return [[row[column].text if column in row else "" for column in range(width)] for row in rows]


def examples(grid: grids.Grid, column: int) -> list[str]:
    texts = dict.fromkeys(row[column].text for row in grid.values() if column in row)
    return [text for text in texts if not (dittos.is_ditto(text) or dittos.is_nothing(text))][:_EXAMPLES]


def preview(sheet: Sheet) -> dict[str, Any]:
    reading, fields = describing.preview(sheet), columns.fields_of(sheet.columns)
    return {
        "fit": reading.fit,
        "heads": [{"label": field.label} for field in fields],
        "rows": showing.shown(reading.entries[:_PREVIEWED], fields),
    }
