"""The server's addresses, and running it."""

import json
import mimetypes
import secrets
import socket
from collections.abc import Callable
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from twothumbs.core.errors import InputError
from twothumbs.core.settings import S, Settings, validated
from twothumbs.labelling.project.wishes import Wishes
from twothumbs.labelling.shares.grouping import GroupingOptions
from twothumbs.project.store import Store
from twothumbs.report.templating import fill
from twothumbs.server.background import MODEL, SHEET, Background
from twothumbs.server.desk import Desk, FromTab, Given, Naming, Search
from twothumbs.server.guard import HOST, Guard
from twothumbs.systems.llm.options import SendingOptions
from twothumbs.tables.dates import PERIODS

_FILES = [SHEET, MODEL, "shares/report.html", "shares/shares.csv", "shares/shares.json"]


class _ById(Settings):
    id: str


def listen(port: int) -> socket.socket:
    """On loopback only. Port 0 is any that is free."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise InputError(
            f"--port {port}: cannot be used ({cause}). Choose another, or leave the option out."
        ) from error
    # Each reply would otherwise wait some 40 ms for the browser to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    store: Store, listener: socket.socket, announce: Callable[[str], None], sending: SendingOptions
) -> None:
    """Until it is interrupted. `announce` is given the page's address."""
    port, secret = listener.getsockname()[1], secrets.token_urlsafe(24)
    background = Background(store.path, sending)
    app = Guard(make_app(Desk(store, background)), port, secret)
    # Its log of requests would hold the secret.
    quiet: dict[str, Any] = {"access_log": False, "log_config": None, "server_header": False}
    config = uvicorn.Config(
        app, ws="none", lifespan="off", proxy_headers=False, timeout_graceful_shutdown=2, **quiet
    )
    with background.running():
        announce(f"http://{HOST}:{port}/{secret}/")
        uvicorn.Server(config).run([listener])


def make_app(desk: Desk) -> Starlette:
    page = fill("label.html", name=desk.store.path.name, periods=list(PERIODS), explorer=None)

    def file(path: str) -> Route:
        name, kind = path.rpartition("/")[2], mimetypes.guess_type(path)[0]

        def send(grouping: GroupingOptions) -> Response:
            content = desk.background.file(name, grouping)
            return Response(content, media_type=kind or "application/octet-stream")

        return _route("GET", path, GroupingOptions, send)

    routes = [
        Route("/", lambda request: HTMLResponse(page)),
        _route("POST", "opening", FromTab, desk.opening),
        _route("POST", "next", FromTab, desk.next),
        _route("POST", "answer", Given, desk.answer),
        _route("POST", "classes", Naming, desk.name_class),
        _route("POST", "aspects", Naming, desk.name_aspect),
        _route("GET", "uncovered", Settings, lambda _: desk.background.uncovered()),
        _route("POST", "wishes", Wishes, desk.wish),
        _route("GET", "state", FromTab, desk.state),
        _route("GET", "review", _ById, lambda sent: desk.review(sent.id)),
        _route("GET", "answers", Search, desk.answers),
        *map(file, _FILES),
    ]
    return Starlette(routes=routes)


def _route(method: str, path: str, takes: type[S], work: Callable[[S], object]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            sent = {name: value for name, value in request.query_params.items() if value}
            sent = _as_object(await request.body()) if method == "POST" else sent
            found = await run_in_threadpool(work, validated(takes, sent))
        except InputError as error:
            return PlainTextResponse(str(error), 400)
        return found if isinstance(found, Response) else JSONResponse(found)

    return Route(f"/{path}", endpoint, methods=[method])


def _as_object(body: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(body))
    except (ValueError, TypeError) as error:
        raise InputError("The request is not a JSON object.") from error
