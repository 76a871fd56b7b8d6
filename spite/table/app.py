"""The table's HTTP server. A request holds numbers, a move, a player's name or an opponent's key, no more."""

import mimetypes
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import fastapi
import uvicorn
from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict

from spite.saved_games.saved import NoSuchGame, OutOfDate, tidy_name
from spite.support.errors import InputError, SpiteError
from spite.support.fields import Json
from spite.table.guard import Guard
from spite.table.lobby import GAMES_AT_FIRST, lobby_json
from spite.table.progress import Progress
from spite.table.review import Reviews
from spite.table.table import Table
from spite.table.worker import AgentFailed, Pending

_STATIC = Path(__file__).parent / "static"
_BOARD = Path(__file__).parent.parent / "board"
_GRACE_SECONDS = 2
_STATUSES = {NoSuchGame: 404, OutOfDate: 409, InputError: 422, AgentFailed: 502, SpiteError: 500}

Number = Annotated[int, fastapi.Path(ge=0, lt=2**53)]
Count = Annotated[int, fastapi.Query(ge=0)]
Shelf = Literal["saved", "run"]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Daily(_Body):
    player: str


class _Deal(_Daily):
    opponent: str


class _Rename(_Daily):
    name: str


class _At(_Body):
    at: int


class _Move(_At):
    move: str


def build_app(table: Table, reviews: Reviews) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard)
    for kind in (SpiteError, Pending, RequestValidationError):
        app.add_exception_handler(kind, _explain)

    @app.get("/api/lobby")
    def lobby(player: str = "", games: Count = GAMES_AT_FIRST) -> Json:
        return lobby_json(table, player, games) | {"run": reviews.run_json()}

    @app.post("/api/rename")
    def rename(body: _Rename) -> Json:
        table.store.rename(body.player, tidy_name(body.name))
        return {}

    progress = Progress(table)

    @app.get("/api/progress")
    def show_progress(player: str) -> Json:
        return progress.show(player)

    @app.post("/api/games")
    def deal(body: _Deal) -> Json:
        return {"id": table.deal(body.player, body.opponent)}

    @app.post("/api/daily")
    def deal_daily(body: _Daily) -> Json:
        return {"id": table.deal_daily(body.player)}

    app.include_router(_game_routes(table))
    app.include_router(_review_routes(table, reviews))
    # Some systems call these plain text, and a browser then refuses them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount("/board", StaticFiles(directory=_BOARD))
    app.mount("/", StaticFiles(directory=_STATIC, html=True))
    return app


@contextmanager
def serving(app: FastAPI, listener: socket.socket) -> Iterator[threading.Thread]:
    """Serve from a thread, which leaves Ctrl-C to the caller and works beside a notebook's event loop."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.should_exit = True
        thread.join(2 * _GRACE_SECONDS)


def _game_routes(table: Table) -> APIRouter:
    def check_viewer(game: Number, viewer: str | None = None) -> None:
        if viewer is not None:  # The page always says who is looking. A program plays as the game's owner.
            table.check_viewer(game, viewer, shows_all_cards=False)

    routes = APIRouter(prefix="/api/games/{game}", dependencies=[Depends(check_viewer)])

    @routes.get("")
    def show(game: Number) -> Json:
        return table.show(game)

    @routes.post("/moves")
    def play(game: Number, body: _Move) -> Json:
        table.play(game, body.at, body.move)
        return table.show(game)

    @routes.post("/take-back")
    def take_back(game: Number, body: _At) -> Json:
        table.take_back(game, body.at)
        return table.show(game)

    @routes.post("/reply")
    def reply(game: Number, body: _At) -> Json:
        table.reply(game, body.at)
        return table.show(game)

    @routes.post("/accept-change")
    def accept_change(game: Number) -> Json:
        table.accept_change(game)
        return table.show(game)

    @routes.post("/hint")
    def hint(game: Number, body: _At) -> Json:
        return table.hint(game, body.at)

    @routes.post("/resign")
    def resign(game: Number) -> Json:
        table.resign(game)
        return table.show(game)

    @routes.post("/drop")
    def drop(game: Number) -> Json:
        table.drop(game)
        return {}

    return routes


def _review_routes(table: Table, reviews: Reviews) -> APIRouter:
    def check_viewer(shelf: Shelf, game: Number, viewer: str = "") -> None:
        if shelf == "saved":
            table.check_viewer(game, viewer, shows_all_cards=True)

    routes = APIRouter(prefix="/api/review/{shelf}/{game}", dependencies=[Depends(check_viewer)])

    @routes.get("")
    def show(shelf: Shelf, game: Number) -> Json:
        return reviews.show(shelf, game)

    @routes.get("/grades")
    def grades(shelf: Shelf, game: Number, seat: Count = 0, start: Count = 0) -> Json:
        return reviews.grades(shelf, game, seat, start)

    return routes


def _explain(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, Pending):
        return JSONResponse({"pending": str(error)}, 202)
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        message, status = f"{fault['loc'][-1]}: {fault['msg']}", 400
    else:
        message, status = str(error), next(_STATUSES[kind] for kind in _STATUSES if isinstance(error, kind))
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status)
