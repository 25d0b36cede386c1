"""Makes sources of other archives' manifests. Their transcriptions are fetched; their images stay where they are."""

import math
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
from msgspec.structs import replace

from iiif import fetching
from iiif.fetching import FetchError
from iiif.scans import Scan
from indexer.describing import embedded
from indexer.finding import names
from indexer.finding.plan import Bundle, Picture, Slot
from indexer.limits import MOST_FILE_BYTES, Refusal
from indexer.remote import documents
from indexer.remote.documents import Canvas, Document, Node
from indexer.report import Report

_MOST_DOCUMENTS = 200_000
_MOST_FAILURES_IN_A_ROW = 5


class Harvest:
    """All that is fetched because the operator named one address."""

    def __init__(self, url: str, report: Report, *, is_named: bool = True) -> None:
        self.report = report
        try:
            self.named_hosts = (fetching.host_of(url),) if is_named else ()
        except FetchError as error:
            raise Refusal(str(error)) from error
        self.root = self._document(url)

    def manifests(self) -> Iterator[Document]:
        seen, waiting = {self.root.url}, [self.root.url]
        while waiting:
            url = waiting.pop()
            try:
                document = self.root if url == self.root.url else self._document(url)
            except Refusal as refusal:
                self.report.refuse(url, str(refusal))
                continue
            if document.kind == "manifest":
                yield document
                continue
            members = [member for member in dict.fromkeys(document.members()) if member not in seen]
            seen.update(members)
            if len(seen) > _MOST_DOCUMENTS:
                raise Refusal(f"it lists more than {_MOST_DOCUMENTS:,} manifests and collections")
            waiting += reversed(members)

    def bundle(self, manifest: Document, workspace: Path) -> Bundle:
        """The source that a manifest is, with its transcriptions fetched into `workspace`."""
        canvases = list(manifest.canvases())
        if not any(canvas.texts for canvas in canvases):
            raise Refusal("its canvases link no ALTO, PAGE or hOCR; to pair it with your own, name their folder too")
        bundle = Bundle(manifest.label[:200] or names.base_name(manifest.url), manifest.url, [], [])
        self._describe(bundle, manifest)
        self.report.expect(sum(len(canvas.texts) for canvas in canvases))
        failures, stems = 0, set()
        for number, canvas in enumerate(canvases, 1):
            if not canvas.texts:
                bundle.notes.append(("Canvases with no transcription are left out", canvas.label or str(number)))
                continue
            files = list(self._fetch_texts(canvas, workspace / str(number)))
            failures = 0 if files else failures + 1
            if failures >= _MOST_FAILURES_IN_A_ROW and not bundle.slots:
                raise Refusal(f"none of its first {failures} transcriptions could be fetched")
            stem = canvas.id.partition("://")[2].partition("/")[2].replace("#", "/") or canvas.id
            stem += f" {number}" * (stem in stems)
            stems.add(stem)
            period = embedded.usable({"period": canvas.date}, bundle).get("period")
            pictures = {0: [_picture(canvas, canvas.scan)]} if canvas.scan else {}
            bundle.slots.append(Slot(stem, files, [], number, period, pictures))
        return bundle

    def lend_images(self, bundle: Bundle) -> None:
        """Has local transcriptions shown on the manifest's images, in place of any that lie beside them."""
        if self.root.kind != "manifest":
            raise Refusal("it is a collection; a folder can be paired with one manifest only")
        self._describe(bundle, self.root)
        # A canvas without an image still counts in the numbering.
        bundle.pictures = [_picture(canvas, canvas.scan or Scan("", 0, 0)) for canvas in self.root.canvases()]
        if bundle.shares_pictures:
            bundle.descriptions["manifest"].pop("id", None)

    def look_up_images(self, bundle: Bundle) -> None:
        """Asks the service of each paired image how large it is and what it can do."""
        for slot in bundle.slots:
            for index, [picture] in list(slot.pictures.items()):
                scan = msgspec.convert(picture.remote, Scan)
                try:
                    slot.pictures[index] = [self._looked_up(picture, scan)]
                except (FetchError, Refusal, ValueError) as error:
                    del slot.pictures[index]
                    if scan.url:
                        self.report.refuse(scan.service or scan.url, str(error))

    def _looked_up(self, picture: Picture, scan: Scan) -> Picture:
        if scan.service:
            scan = documents.with_information(scan, self._json(f"{scan.service}/info.json")[0])
        fetching.check(scan.url, self.named_hosts)
        if not scan.width or not scan.height:
            raise ValueError("the manifest gives no size for it")
        width, height = picture.canvas
        # A canvas may be larger or smaller than its image; one of another shape is a mere placeholder.
        if not width or not height or abs(math.log(width / height * scan.height / scan.width)) > 0.01:
            width, height = scan.width, scan.height
        remote = msgspec.to_builtins(replace(scan, named_hosts=self.named_hosts))
        return replace(picture, remote=msgspec.json.decode(msgspec.json.encode(remote)), canvas=(width, height))

    def _fetch_texts(self, canvas: Canvas, folder: Path) -> Iterator[str]:
        folder.mkdir()
        for number, url in enumerate(canvas.texts):
            path = folder / f"{folder.name}-{number + 1}.xml"
            try:
                path.write_bytes(fetching.fetch(url, self.named_hosts, MOST_FILE_BYTES)[0])
            except FetchError as error:
                self.report.refuse(url, str(error))
            else:
                self.report.origins[str(path)] = url
                yield str(path)

    def _describe(self, bundle: Bundle, manifest: Document) -> None:
        bundle.descriptions["manifest"] = embedded.usable(manifest.description(), bundle)

    def _document(self, url: str) -> Document:
        node, final_url = self._json(url)
        document = Document(final_url, node)
        if document.kind not in ("manifest", "collection"):
            raise Refusal("it is not a IIIF manifest or collection")
        return document

    def _json(self, url: str) -> tuple[Node, str]:
        try:
            body, final_url = fetching.fetch(url, self.named_hosts, MOST_FILE_BYTES)
            return msgspec.json.decode(body.decode("utf-8-sig"), type=Node), final_url
        except FetchError as error:
            raise Refusal(str(error)) from error
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise Refusal("it is not IIIF's JSON; it may be the address of a web page") from error


def _picture(canvas: Canvas, scan: Scan) -> Picture:
    # "…/0001.jp2/full/max/0/default.jpg" is named by its service; a label that is a bare number names nothing.
    known_as = [scan.service or scan.url, *canvas.texts, "" if canvas.label.isdigit() else canvas.label]
    stems = [names.stem(name) for name in known_as if name] or [canvas.id]
    name = canvas.label or names.base_name(urlsplit(canvas.id).path)
    return Picture(name, stems, remote=msgspec.to_builtins(scan), canvas=canvas.size)
