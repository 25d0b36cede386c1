"""Small ledgers of our own, and a register as its users meet it."""

import csv
import io

from indexer.work import stages
from search.models import Page, Work
from tests import files
from tests.driving import ingest, reader

ROLES = "date name born origin destination"
FULL = "\n".join(f"{n}/3 81 | Karl Berg | {n}/1 50 | Voss | Oslo" for n in range(1, 7))


def table(text, left=20, lefts=(0, 130, 450, 600, 800)):
    """A row to a line, with | between its cells."""
    cells = (
        f'<TableCell row="{r}" col="{c}"><TextLine id="l{left}-{r}-{c}">'
        f"{files.coords(left + lefts[c], 150 + 50 * r, 100, 30)}{files.equiv(cell.strip())}</TextLine></TableCell>"
        for r, row in enumerate(text.strip().splitlines())
        for c, cell in enumerate(row.split("|"))
        if cell.strip()
    )
    return f"<TableRegion>{''.join(cells)}</TableRegion>"


def load(folder, pages, *flags, roles=ROLES, **options):
    bodies = [page if page.startswith("<") else table(page) for page in pages]
    ingest(files.write(folder, {f"{n}.xml": files.page_of(body) for n, body in enumerate(bodies, 1)}), *flags)
    if roles:
        assert describe(folder.name, roles, **options).status_code == 302
    catch_up()


def describe(slug, roles, sample=1, **options):
    """A role is followed by :Heading where it has one, and - is an unused column."""
    said = {"sample_number": sample, "heading_rows": 0, "fills_dates": "on", "save": "", **options}
    for at, column in enumerate(roles.split()):
        said[f"role{at}"], _, said[f"label{at}"] = column.strip("-").partition(":")
    return reader("staff").post(
        f"/registers/{slug}/columns/", {"table": f"{sample} 0 {int('is_spread' in said)}"} | said
    )


def catch_up():
    while stages.do_some(Work.Stage.REGISTER):
        pass


def page(slug, number):
    return Page.objects.get(source__slug=slug, number=number)


def rows(slug="", by=None, **asked):
    response = (by or reader()).get(f"/registers/{slug}/rows.csv".replace("//", "/"), asked)
    assert response.status_code == 200
    listed = csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig")))
    return [{name: cell[2:-1] if cell[:2] == '="' else cell for name, cell in row.items()} for row in listed]


def shown(slug="", columns="Name", **asked):
    return [" | ".join(row[name] for name in columns.split(",")) for row in rows(slug, **asked)]
