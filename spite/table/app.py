"""The table's HTTP routes. A request holds numbers, a move, a player's name or an opponent's key, no more."""

import mimetypes
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import fastapi
from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict

from spite.saved_games.saved import NoSuchGame, OutOfDate
from spite.support.errors import InputError, SpiteError
from spite.support.fields import Json
from spite.table.guard import Guard
from spite.table.lobby import lobby_json
from spite.table.progress import Progress
from spite.table.review import Reviews
from spite.table.table import Table
from spite.table.worker import AgentFailed, Pending

_STATIC = Path(__file__).parent / "static"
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
    def lobby(player: str | None = None) -> Json:
        return lobby_json(table, player) | {"run": reviews.run_json()}

    progress = Progress(table)

    @app.get("/api/progress")
    def show_progress(player: str) -> Json:
        return progress.show(player)

    app.include_router(_game_routes(table), prefix="/api")
    app.include_router(_review_routes(reviews), prefix="/api/review")
    # Some systems call these plain text, and a browser then refuses them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app.mount("/", StaticFiles(directory=_STATIC, html=True))
    return app


def _game_routes(table: Table) -> APIRouter:
    routes = APIRouter()

    @routes.post("/games")
    def deal(body: _Deal) -> Json:
        return {"id": table.deal(body.player, body.opponent)}

    @routes.post("/daily")
    def deal_daily(body: _Daily) -> Json:
        return {"id": table.deal_daily(body.player)}

    @routes.get("/games/{game}")
    def show(game: Number) -> Json:
        return table.show(game)

    @routes.post("/games/{game}/moves")
    def play(game: Number, body: _Move) -> Json:
        table.play(game, body.at, body.move)
        return table.show(game)

    @routes.post("/games/{game}/reply")
    def reply(game: Number, body: _At) -> Json:
        table.reply(game, body.at)
        return table.show(game)

    @routes.post("/games/{game}/accept-change")
    def accept_change(game: Number) -> Json:
        table.accept_change(game)
        return table.show(game)

    @routes.post("/games/{game}/hint")
    def hint(game: Number, body: _At) -> Json:
        return table.hint(game, body.at)

    @routes.post("/games/{game}/resign")
    def resign(game: Number) -> Json:
        with suppress(OutOfDate):  # It is over either way.
            table.resign(game)
        return table.show(game)

    return routes


def _review_routes(reviews: Reviews) -> APIRouter:
    routes = APIRouter()

    @routes.get("/{shelf}/{game}")
    def show(shelf: Shelf, game: Number) -> Json:
        return reviews.show(shelf, game)

    @routes.get("/{shelf}/{game}/grades")
    def grades(shelf: Shelf, game: Number, seat: Count = 0, start: Count = 0) -> Json:
        return reviews.grades(shelf, game, seat, start)

    return routes


def _explain(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, Pending):
        return JSONResponse({"pending": str(error)}, 202)
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        return _error(f"{fault['loc'][-1]}: {fault['msg']}", 400)
    return _error(str(error), next(status for kind, status in _STATUSES.items() if isinstance(error, kind)))


def _error(message: str, status: int) -> JSONResponse:
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status)
