"""A SOCKS5 proxy on loopback, a dead one, and a certificate that nobody trusts."""

import select
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer

import trustme


class _Socks(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        read = self.rfile.read
        if not (greeting := read(2)):
            return
        read(greeting[1])
        self.wfile.write(b"\x05\x00")
        is_name = read(4)[3] == 3
        host = read(read(1)[0]).decode() if is_name else socket.inet_ntoa(read(4))
        read(2)
        self.server.hosts.append(host)
        with socket.create_connection(("127.0.0.1", self.server.target)) as target:
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
            other = {target: self.connection, self.connection: target}
            with suppress(OSError):
                while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)


class SocksProxy(ThreadingTCPServer):
    """Connects every request to the one loopback `server`, and notes the `hosts` asked for."""

    daemon_threads = True

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Socks)
        self.target, self.hosts = server.port, []
        self.url = f"socks5://127.0.0.1:{self.server_address[1]}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


@contextmanager
def dead_address():
    """A host and port that refuse connections, and that nobody else can take meanwhile."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def private_tls(authority_file):
    """A server's TLS settings, from a new authority whose certificate goes in that file."""
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(authority_file)
    return tls
