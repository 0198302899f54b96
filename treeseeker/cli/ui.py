"""`treeseeker ui`"""

import os
import secrets
import socket
import sys
import threading
import webbrowser
from argparse import Namespace

import uvicorn

from treeseeker.cli.research import flags
from treeseeker.errors import SettingsError
from treeseeker.ui.app import app_for


def run(arguments: Namespace) -> int:
    with _listening(arguments.port) as listener:
        port, token = listener.getsockname()[1], secrets.token_hex(16)
        app = app_for(flags(arguments), token, port)
        address = f"http://127.0.0.1:{port}/{token}/"
        print(address, flush=True)
        print("Whoever has this address can use your runs. Ctrl-C ends it.", file=sys.stderr)
        if not arguments.no_browser:
            # A browser in the terminal would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        # A log of requests would hold the token.
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=3,
        )
        uvicorn.Server(config).run([listener])
    return 0


def _listening(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise SettingsError("--port takes a number from 0 to 65535")
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise SettingsError(f"--port {port}: {cause}. Leave it out to get a free one") from None
