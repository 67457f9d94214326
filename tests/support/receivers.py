"""A receiver of webhooks, on loopback."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

from tests.support.servers import eventually


class Receiver(ThreadingHTTPServer):
    """It answers with each of `statuses` in turn, and then with 204. None is no answer at all."""

    def __init__(self, *statuses):
        super().__init__(("127.0.0.1", 0), Handler)
        self.statuses, self.got, self.closing = list(statuses), [], threading.Event()
        self.retry_after = ""
        self.url = f"http://127.0.0.1:{self.server_port}/hook?club=1"

    def subscribe(self, club):
        made = club.organiser.post("/webhooks", {"url": self.url}).json
        self.path, self.secret = f"/webhooks/{made['id']}", made["secret"]

    def told(self, count):
        eventually(lambda: len(self.got) >= count)
        return [Webhook(self.secret).verify(body, headers) for _, body, headers in self.got]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.got.append((self.path, body, dict(self.headers)))
        if (status := self.server.statuses.pop(0) if self.server.statuses else 204) is None:
            self.server.closing.wait()
            return
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def receiving(*statuses):
    with Receiver(*statuses) as receiver:
        threading.Thread(target=receiver.serve_forever, args=[0.05]).start()
        try:
            yield receiver
        finally:
            receiver.closing.set()
            receiver.shutdown()
