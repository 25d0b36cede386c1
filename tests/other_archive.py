"""Another archive's IIIF server, on loopback."""

import io
import json
import math
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from iiif import image_request
from tests import files

ALTO_LINK = {"format": "text/xml", "profile": "http://www.loc.gov/standards/alto/v4/alto.xsd"}


class OtherArchive(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers = {}
        """By path: a body, or a list of (status, headers, body) to give in turn."""
        self.services = {}
        self.requests = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def put(self, path, body):
        self.answers[path] = json.dumps(body) if isinstance(body, dict) else body
        return self.url + path

    def image(self, name, image, *, version=3, level=2):
        """At level 0 there are only the files that a static tile set has."""
        base, (width, height) = f"/images/{name}", image.size
        profile = f"level{level}" if version == 3 else [f"http://iiif.io/api/image/2/level{level}.json"]
        self.put(
            f"{base}/info.json",
            {
                "@context": f"http://iiif.io/api/image/{version}/context.json",
                "id" if version == 3 else "@id": self.url + base,
                "profile": profile,
                **{"width": width, "height": height, "tiles": [{"width": 256, "scaleFactors": [1, 2, 4]}]},
            },
        )
        if level:
            self.services[base] = image
        for factor in () if level else (1, 2, 4):
            for y in range(0, height, 256 * factor):
                for x in range(0, width, 256 * factor):
                    w, h = min(256 * factor, width - x), min(256 * factor, height - y)
                    size = math.ceil(w / factor), math.ceil(h / factor)
                    area = "full" if (w, h) == image.size else f"{x},{y},{w},{h}"
                    path = f"{base}/{area}/{size[0]},{size[1] if version == 3 else ''}/0/default.jpg"
                    self.put(path, _jpeg(image.crop((x, y, x + w, y + h)).resize(size)))
        return self.url + base

    def manifest(self, name, pages, *, version=3, level=2, size=files.SIZE, transcribe=files.alto, **more):
        canvases = []
        for number, text in enumerate(pages, 1):
            service = self.image(f"{name}-scan{number}", files.scan(text, size), version=version, level=level)
            identity, whole = f"{self.url}/{name}/canvas/{number}", f"{service}/full/max/0/default.jpg"
            link = transcribe and self.put(f"/{name}/text/{number}", transcribe(text))
            if version == 3:
                body = {"id": whole, "type": "Image", "service": [{"id": service, "type": "ImageService3"}]}
                canvas = {"id": identity, "type": "Canvas", "items": [{"items": [{"body": body}]}]}
                canvas["seeAlso"] = [{"id": link, **ALTO_LINK}] if link else []
            else:
                resource = {"@id": whole, "@type": "dctypes:Image", "service": {"@id": service}}
                canvas = {"@id": identity, "@type": "sc:Canvas", "images": [{"resource": resource}]}
                canvas |= {"seeAlso": {"@id": link, **ALTO_LINK}} if link else {}
            canvases.append({**canvas, "width": files.SIZE[0], "height": files.SIZE[1]})
        address = f"{self.url}/{name}/manifest"
        if version == 3:
            manifest = {"id": address, "type": "Manifest", "label": {"no": [name]}, "items": canvases}
        else:
            manifest = {"@id": address, "@type": "sc:Manifest", "label": name, "sequences": [{"canvases": canvases}]}
        return self.put(f"/{name}/manifest", manifest | more)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        status, headers, body = self._answer()
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _answer(self):
        if (answer := self.server.answers.get(self.path)) is not None:
            return answer.pop(0) if isinstance(answer, list) else (200, {}, answer)
        base, *parameters = self.path.rsplit("/", 4)
        if not (image := self.server.services.get(base)):
            return 404, {}, b""
        region, size = parameters[0], parameters[1].replace("full", "max")
        (x, y, w, h), size, *_ = image_request.parse(image.size, f"{region}/{size}/0/default.jpg")
        return 200, {}, _jpeg(image.crop((x, y, x + w, y + h)).resize(size))

    def log_message(self, *_):
        pass


def _jpeg(image):
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=90)
    return encoded.getvalue()
