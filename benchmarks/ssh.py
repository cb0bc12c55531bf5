"""An OpenSSH server of our own on 127.0.0.1, with a count of the bytes that it sends."""

import getpass
import os
import select
import shlex
import shutil
import socket
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_HOST = "127.0.0.1"
_SSHD = shutil.which("sshd", path=f"{os.environ.get('PATH', '')}:/usr/sbin")
_PASSED_ON = ("PYTHONPATH", "LEXISCOPE_", "XDG_")


class SshError(Exception):
    pass


class Link:
    """The client connects to a relay, which counts what the server sends: cipher text and all."""

    def __init__(self, folder: Path, server_port: int) -> None:
        self.sent = 0
        self._folder, self._server_port = folder, server_port

    def command(self, remote: Sequence[str], variables: Mapping[str, str]) -> list[str]:
        listener = socket.create_server((_HOST, 0))
        port = listener.getsockname()[1]
        threading.Thread(target=self._relay, args=(listener,), daemon=True).start()
        ours = {name: value for name, value in os.environ.items() if name.startswith(_PASSED_ON)}
        settings = (f"{name}={value}" for name, value in {**ours, **variables}.items())
        options = {
            "IdentityFile": self._folder / "user",
            "IdentitiesOnly": "yes",
            "IdentityAgent": "none",
            "UserKnownHostsFile": self._folder / "known_hosts",
            "HostKeyAlias": "benchmark",
            "BatchMode": "yes",
        }
        return [
            *("ssh", "-tt", "-F", "none", "-p", str(port), "-l", getpass.getuser()),
            *(f"-o{name}={value}" for name, value in options.items()),
            _HOST,
            f"cd {shlex.quote(str(Path.cwd()))} && {shlex.join(['env', *settings, *remote])}",
        ]

    def _relay(self, listener: socket.socket) -> None:
        with listener:
            client, _ = listener.accept()
        server = socket.create_connection((_HOST, self._server_port))
        with client, server, suppress(ConnectionError):
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while True:
                for end in select.select([client, server], [], [])[0]:
                    if not (data := end.recv(1 << 16)):
                        return
                    self.sent += len(data) * (end is server)
                    (client if end is server else server).sendall(data)


@contextmanager
def serving() -> Iterator[Link]:
    """The keys and the settings are made for this run, and only that user key is let in."""
    if not (_SSHD and shutil.which("ssh") and shutil.which("ssh-keygen")):
        raise SshError("sshd or ssh is missing. On Debian, install openssh-server.")
    with TemporaryDirectory() as name:
        folder = Path(name)
        for key in ("host", "user"):
            making = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key]
            subprocess.run(making, check=True)
        (folder / "known_hosts").write_text(f"benchmark {(folder / 'host.pub').read_text()}")
        with socket.create_server((_HOST, 0)) as free:
            port = free.getsockname()[1]
        (folder / "config").write_text(
            f"ListenAddress {_HOST}:{port}\nHostKey {folder}/host\nPidFile none\n"
            f"AuthorizedKeysFile {folder}/user.pub\nAuthenticationMethods publickey\n"
            "DisableForwarding yes\nStrictModes no\n"  # the folder is under one that all can write
        )
        starting = [_SSHD, "-D", "-e", "-f", folder / "config"]
        with subprocess.Popen(starting, stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stderr
                if "listening" not in (said := server.stderr.readline().strip()):
                    raise SshError(f"sshd did not start: {said}")
                yield Link(folder, port)
            finally:
                server.terminate()
