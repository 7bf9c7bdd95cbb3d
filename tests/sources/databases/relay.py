"""A loopback relay in front of a test's own server, which can stop passing bytes as a frozen server would."""

import socket
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Relay:
    def __init__(self, url, listener):
        self._target, self._listener, self.sockets = urlsplit(url), listener, []
        login = self._target.netloc.rpartition("@")[0]
        self.url = self._target._replace(netloc=f"{login}@127.0.0.1:{listener.getsockname()[1]}").geturl()
        self._frozen = set()

    def freeze(self):
        """The connections that are open now. Later ones work."""
        self._frozen |= set(self.sockets)

    def serve(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                server = socket.create_connection((self._target.hostname, self._target.port))
                self.sockets += [client, server]
                for ends in ((client, server), (server, client)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target):
        with suppress(OSError):
            while chunk := source.recv(65536):
                if source not in self._frozen:
                    target.sendall(chunk)


@contextmanager
def relayed(url):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        relay = Relay(url, listener)
        threading.Thread(target=relay.serve, daemon=True).start()
        try:
            yield relay
        finally:
            for each in (listener, *relay.sockets):
                with suppress(OSError), each:
                    each.shutdown(socket.SHUT_RDWR)
