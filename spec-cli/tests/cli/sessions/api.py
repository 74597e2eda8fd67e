"""An API on loopback, over HTTP and HTTPS. It prints its ports, and ends with its input."""

from __future__ import annotations

import base64
import datetime
import gzip
import ipaddress
import itertools
import json
import socket
import ssl
import sys
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PACKED = b'{"packed":"packed packed packed packed"}'
CODINGS = {
    "gzip": gzip.compress(PACKED),
    "deflate": zlib.compress(PACKED),
    "br": base64.b64decode("GycA6J0JduwEPBWLOGdlGNxe6fQ1iEjZmhoj60AUWaYgacDQMhtXBdg="),
}
counters: dict[str, itertools.count[int]] = {}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self, status: int, body: bytes = b"", **headers: str) -> None:
        self.send_response(status)
        for name, value in {"content_length": str(len(body)), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def answer_json(self, value: object, status: int = 200, **headers: str) -> None:
        self.answer(
            status,
            json.dumps(value).encode(),
            content_type="application/json",
            **headers,
        )

    def serve(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        with open("api.log", "a") as log:
            print(self.command, self.path, file=log)
        route, _, rest = self.path[1:].split("?")[0].partition("/")
        if route == "count":
            self.answer_json(next(counters.setdefault(rest, itertools.count(1))))
        elif route == "packed":
            self.answer(200, CODINGS[rest], content_encoding=rest)
        elif route == "status":
            self.answer(int(rest), b"" if rest == "204" else b"no luck")
        elif route == "redirect":
            self.answer(307, location="/echo/moved")
        elif route == "bytes":
            self.answer(200, bytes(range(256)) * int(rest))
        elif route == "chunks":
            self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
            self.wfile.write(b"3\r\none\r\n3\r\ntwo\r\n0\r\n\r\n")
        elif route == "hangup":
            self.close_connection = True
        elif route == "silence":
            threading.Event().wait()
        elif route == "login":
            grant = {"access_token": "hush-granted-1", "expires_in": 60}
            self.answer_json(
                grant, set_cookie="sid=hush-cookie; Path=/", x_api_key="hush-header"
            )
        elif route == "mirror":
            seen = {"path": self.path, "saw": self.headers.get("authorization")}
            packed = gzip.compress(json.dumps(seen).encode())
            self.answer(
                200, packed, content_encoding="gzip", content_type="application/json"
            )
        else:
            self.answer_json({"method": self.command, "at": rest, "bytes": len(body)})

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = serve


def certify(path: Path) -> None:
    """Writes a key, and a certificate that holds for 127.0.0.1 but not for localhost."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Test API")])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    address = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([address]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    path.write_bytes(certificate.public_bytes(pem) + private)


def main() -> None:
    certify(Path("api.pem"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("api.pem")
    ThreadingHTTPServer.request_queue_size = 64
    plain, secure = (ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(2))
    secure.socket = context.wrap_socket(
        secure.socket, True, do_handshake_on_connect=False
    )
    # Bound and not listening: it refuses connections, and nothing else can take the port.
    closed = socket.socket()
    closed.bind(("127.0.0.1", 0))
    for server in (plain, secure):
        threading.Thread(target=server.serve_forever, daemon=True).start()
    print(plain.server_port, secure.server_port, closed.getsockname()[1], flush=True)
    sys.stdin.read()


main()
