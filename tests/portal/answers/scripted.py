"""An OpenAI-compatible server that says what a test tells it to."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from django.test import override_settings


class Scripted(ThreadingHTTPServer):
    """A move is JSON or text to send as the model's, a status, raw bytes, or a function that gives one of these."""

    def __init__(self, moves):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.moves, self.requests = list(moves), []

    @property
    def heard(self):
        return "".join(message["content"] for request in self.requests for message in request["messages"])

    def passage_with(self, words):
        said = [json.loads(one["content"]) for one in self.requests[-1]["messages"] if one["role"] == "user"]
        results = [result for one in said for result in one.get("results", ()) if isinstance(result, dict)]
        return next(one["passage"] for result in results for one in result["passages"] if words in one["text"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        move = server.moves.pop(0) if len(server.moves) > 1 else server.moves[0]
        move = move(server) if callable(move) else move
        content = json.dumps(move) if isinstance(move, dict | list) else move
        body = (
            move if isinstance(move, bytes) else json.dumps({"choices": [{"message": {"content": content}}]}).encode()
        )
        with suppress(OSError):
            self.send_response(move if isinstance(move, int) else 200 if self.path == "/v1/chat/completions" else 404)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def model(*moves, seconds=50):
    """The last move is repeated."""
    with Scripted(moves) as server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            with override_settings(LLM_URL=f"http://127.0.0.1:{server.server_port}", LLM_SECONDS=seconds):
                yield server
        finally:
            server.shutdown()


def searches(*each):
    return {"action": "search", "searches": [{"by": by, "query": query} for by, query in each]}


def answers(*claims, follow_ups=()):
    """Each claim is its text, its quote, and if that is false, true words that tell which passage it names."""

    def move(server):
        written = [
            {"text": text, "cites": [{"passage": server.passage_with((*told, quote)[0]), "quote": quote}]}
            for text, quote, *told in claims
        ]
        return {"action": "answer", "claims": written, "follow_ups": list(follow_ups)}

    return move
