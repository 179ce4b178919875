"""What the server does besides drawing pages: it sets the cookie, and tidies up after visitors."""

import asyncio
import ctypes
import gc
import platform
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import pyarrow
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import runtime

from mlfs.ui import jobs, tabs, visitor_folder, workspace

ROUND_SECONDS, IDLE_SECONDS = 60, 15 * 60
# So that a tab whose connection only faltered finds its session again.
_ROUNDS_AWAY = 3


def _with_cookie(app: ASGIApp) -> ASGIApp:
    """Safari keeps a cookie for over seven days only if a server has set it."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                token, seconds = tabs.token_in(Request(scope).cookies), visitor_folder.KEPT_SECONDS
                cookie = f"{tabs.COOKIE}={token}; Path=/; Max-Age={seconds}"
                headers = MutableHeaders(scope=message)
                headers.append("Set-Cookie", f"{cookie}; SameSite=Strict; HttpOnly")
            await send(message)

        # The page asks for this before it connects. Its own request, when it follows a link from
        # another site, comes without the cookie, and would get a new one in its place.
        is_arrival = scope["type"] == "http" and scope["path"].endswith("/_stcore/host-config")
        await app(scope, receive, send_with_cookie if is_arrival else send)

    return serve


MIDDLEWARE = [Middleware(_with_cookie)]


@asynccontextmanager
async def upkeep(_: object) -> AsyncIterator[None]:
    async def go_round() -> None:
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            _close_left_tabs()
            await asyncio.to_thread(tidy)

    task = asyncio.create_task(go_round())
    yield
    task.cancel()


def _close_left_tabs() -> None:
    """Streamlit itself keeps a closed tab's session until further visitors push it out."""
    server = runtime.get_instance()
    for session, tab in list(tabs.by_session.items()):
        tab.rounds_away = 0 if server.is_active_session(session) else tab.rounds_away + 1
        if tab.rounds_away >= _ROUNDS_AWAY:
            tab.asked.clear()
            tab.leave_unasked_jobs()
            server.close_session(session)


def tidy() -> None:
    jobs.finished.drop_idle(IDLE_SECONDS)
    workspace.drop_unneeded()
    visitor_folder.sweep()
    # A session is a cycle, and an idle server never collects by itself.
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    # glibc keeps what threads have freed, unless it is asked for it.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
