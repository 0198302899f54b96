"""Checks of this machine: its home folder, and its proxies and certificates."""

import errno
import os
import shutil
import socket
import tempfile

from treeseeker import network
from treeseeker.doctor.check import Check, public_part
from treeseeker.doctor.origins import Origins
from treeseeker.errors import SettingsError
from treeseeker.settings import Settings

CONNECT_SECONDS = 5


def check_home(settings: Settings, origins: Origins) -> Check:
    check, home = Check("home"), settings.home
    check.show("folder", home, origins.of_setting("home"))
    try:
        # A home that is not there yet is left for the first run to make.
        folder = next(path for path in (home, *home.parents) if path.exists())
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"x")
        # A single run under sudo leaves files that their owner can no longer write.
        for path in home.iterdir() if folder == home else ():
            if path.exists() and not os.access(path, os.W_OK):
                raise PermissionError(errno.EACCES, f"{path.name} is read-only")
    except OSError as error:
        return check.ended(
            "failed",
            f"cannot write in {home} ({error.strerror}): "
            "make it writable, or set TREESEEKER_HOME to another folder",
        )
    return check.ended("ok", f"writable, with {shutil.disk_usage(folder).free / 1e9:.1f} GB free")


def check_proxy(origins: Origins) -> Check:
    check, proxies = Check("proxy"), network.proxies()
    for scheme, proxy in proxies.items():
        origin = origins.of_variable(proxy.variable) or proxy.variable
        check.show(scheme, public_part(proxy.url), origin)
    for name in ("no_proxy", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        if value := os.environ.get(name):
            check.show("trusts" if "SSL" in name else "not for", value, origins.of_variable(name))
    try:
        network.check_environment()
    except SettingsError as error:
        return check.ended("failed", error)
    for proxy in proxies.values():
        try:
            socket.create_connection(proxy.server(), CONNECT_SECONDS).close()
        except (OSError, UnicodeError):
            return check.ended(
                "failed",
                f"nothing answers at the proxy in {proxy.variable}: start it, or unset that",
            )
    return check.ended("ok", "it takes connections" if proxies else "none is set")
