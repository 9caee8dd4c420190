"""Everything that a browser can ask for. No request names a file, a URL or a device: it picks among those offered."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from ...cube import COLOURS, FACES, State
from ...support import CubebotError, InputError
from ...vision.pictures import MAX_PICTURES
from .drawing import SolvableSize
from .editable_cube import EditableCube
from .following import Follower
from .guard import Access, Guard
from .lost import Learning
from .pasting import pasted, pasted_scramble, pasted_state
from .runner import Runner
from .scanner import Scanner
from .session import Session
from .set_up import SetUpView, TaskName
from .startup import Startup
from .wording import worded

MAX_FIELD_BYTES = 200_000
MAX_FRAME_BYTES = 2_000_000
MAX_PHOTO_BYTES = 50_000_000
_FOLDER = Path(__file__).parent
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class _Fields(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Size(_Fields):
    size: SolvableSize


class _Text(_Fields):
    text: str


class _Scramble(_Text, _Size):
    pass


class _Paint(_Fields):
    sticker: int = Field(ge=0)
    colour: str = Field(pattern=f"^({'|'.join(COLOURS)})$")


class _Candidate(_Fields):
    candidate: int | None = Field(ge=0)


class _Source(_Fields):
    source: Literal["browser", "host", "photos"]
    files: int = Field(default=0, ge=0, le=MAX_PICTURES)


class _Photo(_Fields):
    name: str


class _Face(_Fields):
    face: str = Field(pattern=f"^[{FACES}]$")


class _Made(_Fields):
    made: int = Field(default=0, ge=0)


class _Target(_Made):
    target: str
    teaches: bool | None = None


class _Camera(_Made):
    source: Literal["browser", "host", "off"]


class _Robot(_Fields):
    rig: str | None = None
    port: str | None = None


class _Answer(_Fields):
    question: str
    choice: int = Field(ge=0)
    numbers: list[Annotated[float, Field(ge=0, le=10_000)]] = Field(default=[], max_length=2)


class _SetUpTask(_Fields):
    task: TaskName


_F = TypeVar("_F", bound=_Fields)


def application(access: Access, startup: Startup) -> Starlette:
    session = Session()
    scanner, runner, store = Scanner(session, startup), Runner(session, startup), session.store
    set_up = SetUpView(session, runner, startup)
    learning = Learning(session)
    follower = Follower(session, learning, startup)
    if startup.exhibition:
        runner.exhibit()
    store.post(limits={"photos": MAX_PICTURES, "photo_bytes": MAX_PHOTO_BYTES})

    def route(path: str, handle: Callable[[Request], Awaitable[None]]) -> Route:
        async def endpoint(request: Request) -> Response:
            await handle(request)
            return JSONResponse({"revision": store.revision})

        return Route(f"/api/{path}", endpoint, methods=["POST"])

    def action(path: str, model: type[_F], do: Callable[[_F], None]) -> Route:
        async def handle(request: Request) -> None:
            await run_in_threadpool(do, await _fields(request, model))

        return route(path, handle)

    async def stop(_: Request) -> None:
        runner.stop()  # not in the pool of threads, which may all be busy
        set_up.stop()

    def interrupt(again: bool) -> None:
        runner.interrupt(again)
        set_up.stop()

    def answer(given: _Answer) -> None:
        if not set_up.answer(given.question, given.choice, given.numbers):
            runner.answer(given.question, given.choice)

    async def start_scan(request: Request) -> None:
        given = await _fields(request, _Source)
        scanner.start(given.source, given.files)  # macOS grants a camera only to the main thread

    async def frame(request: Request) -> None:
        await run_in_threadpool(scanner.add_frame, await _body(request, MAX_FRAME_BYTES))

    async def follow(request: Request) -> None:
        given = await _fields(request, _Camera)
        follower.start(given.source, given.made)  # on the main thread, as for a scan

    async def followed_frame(request: Request) -> None:
        await run_in_threadpool(follower.add_frame, await _body(request, MAX_FRAME_BYTES))

    def get_lost(given: _Made) -> None:
        learning.get_lost(given.made)
        follower.look_again()

    async def photo(request: Request) -> None:
        name = request.query_params.get("name", "The photo")[-100:]  # only ever shown, never opened
        await run_in_threadpool(scanner.add_photo, await _body(request, MAX_PHOTO_BYTES), name)

    async def view(socket: WebSocket) -> None:
        async def keep_sending() -> None:
            with suppress(WebSocketDisconnect, RuntimeError):  # the page was closed during a send
                async with aclosing(store.changes()) as changes:
                    async for changed in changes:
                        await socket.send_json(changed)

        await socket.accept()
        sender = asyncio.create_task(keep_sending())
        try:
            await socket.receive()  # the page sends nothing, so this is its leaving
        finally:
            sender.cancel()

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        try:
            yield
        finally:
            for part in (runner, set_up, scanner, follower, session):
                part.close()

    for ending, kind in _MEDIA_TYPES.items():  # Windows' registry often has wrong ones, which browsers refuse
        mimetypes.add_type(kind, ending)
    page = (_FOLDER / "index.html").read_bytes()
    routes = [
        Route("/", lambda _: HTMLResponse(page)),
        Mount("/static", StaticFiles(directory=_FOLDER / "static")),
        WebSocketRoute("/api/view", view),
        action("cube/blank", _Size, lambda given: session.change(EditableCube.blank(given.size))),
        action("cube/random", _Fields, lambda _: session.change(EditableCube.of_state(State.random()))),
        action("cube/paste", _Scramble, lambda given: session.change(pasted(given.text, given.size))),
        action("cube/state", _Text, lambda given: session.change(pasted_state(given.text))),
        action("cube/scramble", _Scramble, lambda given: session.change(pasted_scramble(given.text, given.size))),
        action("cube/paint", _Paint, lambda given: session.edit(lambda it: it.painted(given.sticker, given.colour))),
        action("cube/accept", _Candidate, lambda given: session.edit(lambda it: it.accepted(given.candidate))),
        action("cube/undo", _Fields, lambda _: session.undo()),
        route("scan/start", start_scan),
        route("scan/frame", frame),
        route("scan/photo", photo),
        action("scan/read", _Fields, lambda _: scanner.read_photos()),
        action("scan/remove", _Photo, lambda given: scanner.remove_photo(given.name)),
        action("scan/retake", _Face, lambda given: scanner.retake(given.face)),
        action("scan/restart", _Fields, lambda _: scanner.restart()),
        action("scan/stop", _Fields, lambda _: scanner.stop()),
        action("solve/target", _Target, lambda given: session.aim_at(given.target, given.made, given.teaches)),
        action("solve/lost", _Made, get_lost),
        route("solve/camera", follow),
        route("solve/frame", followed_frame),
        action("solve/answer", _Text, lambda given: learning.answer(given.text)),
        action("run/choose", _Robot, lambda given: runner.choose(given.rig, given.port)),
        action("run/start", _Fields, lambda _: runner.start()),
        action("run/scan", _Fields, lambda _: runner.scan_and_start()),
        action("run/resume", _Fields, lambda _: runner.resume()),
        action("run/answer", _Answer, answer),
        action("run/exhibit", _Fields, lambda _: runner.exhibit()),
        action("run/press", _Fields, lambda _: runner.press_start()),
        route("run/stop", stop),
        action("set-up/start", _SetUpTask, lambda given: set_up.start(given.task)),
        Route("/api/set-up/wiring.svg", lambda _: Response(set_up.diagram(), media_type=_MEDIA_TYPES[".svg"])),
    ]
    refusals = dict.fromkeys((CubebotError, OSError, MemoryError, ClientDisconnect), _refusal)
    guard = Middleware(Guard, access)
    app = Starlette(routes=routes, middleware=[guard], exception_handlers=refusals, lifespan=lifespan)
    app.state.on_interrupt = interrupt
    return app


def _refusal(_: Request, error: Exception) -> Response:
    return PlainTextResponse(worded(error).encode(errors="replace"), 400 if isinstance(error, InputError) else 503)


async def _body(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise HTTPException(413, f"That is past the limit of {limit:,} bytes. Send something smaller.")
    return bytes(body)


async def _fields(request: Request, model: type[_F]) -> _F:
    try:
        return model.model_validate_json(await _body(request, MAX_FIELD_BYTES) or b"{}")
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"Bad request: {' '.join(map(str, first['loc']))[:40]}: {first['msg']}.") from None
