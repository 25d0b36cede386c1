"""Times images and manifests; given an IIPImage server, the same requests of the same pyramids there.

python -m benchmarks.images [--iip http://127.0.0.1:8080/iip.fcgi]

IIPImage must be able to read every path on this machine, and have JPEG_QUALITY=85. No request is made twice.
"""

import argparse
import json
import math
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from benchmarks import sides
from benchmarks.shared import CORPUS
from benchmarks.sides import Client, Portal

_PAGES = 120
_TILE = 512
_ROUNDS = 4
_PAGE = '<alto><Layout><Page><TextLine><String CONTENT="Side {}"/></TextLine></Page></Layout></alto>'


class Scan(NamedTuple):
    ours: str
    theirs: str
    width: int
    height: int


Request = tuple[Scan, str]


def _load(portal: Portal, folder: Path, chance: random.Random) -> list[Scan]:
    """Real colour scans, each cropped a little differently, so that all have edge tiles of their own."""
    paths = [*CORPUS.glob("se-riksarkivet-handwriting/**/*.jpg"), *CORPUS.glob("de-directory-1860/*.jpg")]
    originals = [Image.open(path).convert("RGB") for path in sorted(paths)]
    for number in range(_PAGES):
        image = originals[number % len(originals)]
        cropped = image.crop((chance.randrange(300), chance.randrange(300), image.width, image.height))
        cropped.save(folder / f"{number}.jpg", quality=92)
        (folder / f"{number}.xml").write_text(_PAGE.format(number))
    portal.ingest(folder, "--slug", "scans", "--wait")
    canvases = json.loads(Client(portal.url).get("/iiif/scans/manifest")[1])["items"]
    pyramids = {path.parent.name: path for path in Path(portal.environment["KILDESOK_HOME"]).glob("scans/*/*/*.tif")}
    ids = [one["id"].rpartition("/")[2] for one in canvases]
    return [
        Scan(f"/iiif/image/2/{id_}", f"?IIIF={pyramids[id_]}", one["width"], one["height"])
        for id_, one in zip(ids, canvases, strict=True)
    ]


def _tiles(scan: Scan) -> Iterator[str]:
    for factor in (1, 2, 4, 8):
        step = _TILE * factor
        for y in range(0, scan.height, step):
            for x in range(0, scan.width, step):
                width, height = min(step, scan.width - x), min(step, scan.height - y)
                if min(width, height) >= 2 * factor:
                    yield f"{x},{y},{width},{height}/{math.ceil(width / factor)},"


def _region(scan: Scan, chance: random.Random, width: int, shape: float, pixels: int) -> str:
    width = min(width, scan.width)
    height = min(int(width / shape), scan.height)
    x, y = chance.randint(0, scan.width - width), chance.randint(0, scan.height - height)
    return f"{x},{y},{width},{height}/{min(pixels, width)},"


def _requests(scans: list[Scan], chance: random.Random) -> dict[str, list[Request]]:
    kinds = {
        "Tiles": [(scan, tile) for scan in scans for tile in _tiles(scan)],
        "Line strips": [(s, _region(s, chance, chance.randint(700, 2200), 7.5, 1200)) for s in scans * 16],
        "Thumbnails": [(scan, f"full/{width},") for scan in scans for width in range(180, 340, 10)],
        "Other regions": [(s, _region(s, chance, chance.randint(600, 2400), 1.4, 800)) for s in scans * 8],
    }
    return {kind: chance.sample(requests, len(requests)) for kind, requests in kinds.items()}


def _fetch(job: tuple[str, list[str]]) -> list[float]:
    client = Client(job[0])
    return [client.fetch(address)[0] for address in job[1]]


def _compare(servers: dict[str, str], requests: list[Request], clients: int) -> str:
    """The sides take turns, a share of the requests at a time."""
    times: dict[str, list[float]] = {side: [] for side in servers}
    walls = dict.fromkeys(servers, 0.0)
    with ProcessPoolExecutor(clients) as pool:
        list(pool.map(time.sleep, [0.1] * clients))
        for turn in range(_ROUNDS):
            for side, url in list(servers.items())[:: 1 if turn % 2 else -1]:
                own = [f"{getattr(scan, side)}/{asked}/0/default.jpg" for scan, asked in requests[turn::_ROUNDS]]
                started = time.perf_counter()
                times[side] += [
                    one for some in pool.map(_fetch, [(url, own[n::clients]) for n in range(clients)]) for one in some
                ]
                walls[side] += time.perf_counter() - started
    return " | ".join(
        f"{statistics.median(times[side]) * 1e3:.2f} | {len(requests) / walls[side]:,.0f}" for side in servers
    )


def _time_strips(portal: Portal, requests: list[Request]) -> None:
    """Over six connections, as a browser has."""
    walls = []
    with ThreadPoolExecutor(6) as threads:
        for start in range(0, len(requests) - 19, 20):
            own = [f"{scan.ours}/{asked}/0/default.jpg" for scan, asked in requests[start : start + 20]]
            started = time.perf_counter()
            list(threads.map(_fetch, [(portal.url, own[n::6]) for n in range(6)]))
            walls.append(time.perf_counter() - started)
    print(f"\n20 strips together: {statistics.median(walls) * 1e3:.0f} ms")


def _time_manifests(portal: Portal, folder: Path) -> None:
    image = Image.new("L", (300, 400), "white")
    for source in range(7):
        (own := folder / f"long-{source}").mkdir()
        for number in range(1000):
            (own / f"{number}.xml").write_text(_PAGE.format(f"{source}x{number}"))
            image.putpixel((number % 300, source), number // 300)
            image.save(own / f"{number}.png")
    portal.ingest(folder, "--wait")
    client = Client(portal.url)  # One connection, so one process; its first manifest also loads the library.
    times = [[client.get(f"/iiif/long-{source}/manifest")[0] * 1e3 for _ in range(9)] for source in range(7)][1:]
    built, kept = statistics.median(own[0] for own in times), statistics.median(one for own in times for one in own[1:])
    print(f"A manifest of 1,000 pages: built in {built:.0f} ms, then served in {kept:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iip")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    with sides.portal() as portal, tempfile.TemporaryDirectory() as scans, tempfile.TemporaryDirectory() as long:
        kinds = _requests(_load(portal, Path(scans), chance), chance)
        servers = {"ours": portal.url, **({"theirs": options.iip} if options.iip else {})}
        print("| Request | Clients | Median ms | A second | IIPImage ms | A second |\n|" + " --- |" * 6)
        for kind, requests in kinds.items():
            tenth = len(requests) // 10
            _compare(servers, requests[:tenth], 8)
            for clients, own in ((1, requests[tenth : 5 * tenth]), (8, requests[5 * tenth : 9 * tenth])):
                print(f"| {kind} | {clients} | {_compare(servers, own, clients)} |", flush=True)
        _time_strips(portal, kinds["Line strips"][-160:])
        _time_manifests(portal, Path(long))


if __name__ == "__main__":
    main()
