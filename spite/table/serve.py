"""Running the table's server on the loopback address."""

import errno
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Sequence
from contextlib import closing
from importlib.util import find_spec

from spite.agents.naming import AgentLike
from spite.engine.rules import RulesLike
from spite.jit.decorators import announcing_compiles
from spite.saved_games.store import Store, store_path
from spite.support.errors import InputError, SpiteError, missing_extra
from spite.support.files import PathLike
from spite.support.values import whole_number
from spite.table.daily import DAILY_LEVEL, DAILY_RULES
from spite.table.opponents import offered, opponent
from spite.table.review import Reviews
from spite.table.table import Table

HOST = "127.0.0.1"
DEFAULT_PORT = 8713
_MAX_PORT = 65535
_NAP_SECONDS = 0.5  # On Windows a longer wait would not see Ctrl-C.


def serve_table(
    agents: Sequence[AgentLike] | AgentLike = (),
    *,
    rules: RulesLike | None = None,
    payoff: int | None = None,
    review: PathLike | None = None,
    port: int = DEFAULT_PORT,
    data: PathLike | None = None,
    browser: bool = True,
) -> None:
    """Serve the browser table on 127.0.0.1 until interrupted. This needs the ``table`` extra.

    ``agents`` are offered beside the levels, and an export such as ``"levels.json"`` among them replaces
    the built-in levels with its own. ``rules`` and ``payoff`` apply to the agents, or if there are
    none, to the levels. ``review`` holds a tournament's or a playtest's games, ``data`` is the folder of the
    saved games, and port 0 is any free one.
    """
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise InputError(missing_extra("the table", "table"))
    from spite.table.app import build_app, serving

    named = list(agents) if isinstance(agents, Sequence) and not isinstance(agents, str) else [agents]
    with listen(port) as listener, announcing_compiles():
        opponents = offered(named, rules, payoff)
        store = Store(store_path(data))
        with closing(Table(store, opponents, opponent(DAILY_LEVEL, DAILY_RULES))) as table:
            app = build_app(table, Reviews(table, review))
            with serving(app, listener) as server:
                url = f"http://{HOST}:{listener.getsockname()[1]}/"
                print(f"The table is at {url} (Ctrl-C stops it).", file=sys.stderr)
                print(f"Games are saved in {store.path}", file=sys.stderr)
                threading.Thread(target=table.warm_up, daemon=True).start()
                if browser:  # Opening one can block, as a text browser does.
                    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
                while server.is_alive():
                    time.sleep(_NAP_SECONDS)
    raise SpiteError("the table's server stopped by itself")


def listen(port: int) -> socket.socket:
    port = whole_number("port", port, 0, _MAX_PORT)
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "is already in use" if error.errno == errno.EADDRINUSE else "may not be used"
        raise InputError(f"port {port} {cause}; name another with --port, or 0 for any free one") from None
