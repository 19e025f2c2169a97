"""All that Python assumes of Streamlit and its host beyond their documented interfaces.

tests/browser/test_internals.py has a test for each, and streamlit.css, loader.js and
component.js hold the same for their languages.
"""

import asyncio
import gzip
import inspect
import io
import time
from collections.abc import Callable, Sequence
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import get_instance
from streamlit.runtime.scriptrunner import get_script_run_ctx

from playground.hosting.memory import Budget

F = TypeVar("F", bound=Callable[..., object])
NOT_RECEIVED = b"\0The server had no room for this file"
UPLOAD_SECONDS = 240  # that a file waits for room, while other work may yet leave some
ROOM_TO_READ = 50  # megabytes that files leave free, or none of them could be read


def receive_uploads(most_megabytes: int, budget: Budget) -> None:
    """In memory, and only once there is room; until then a file waits in its browser.

    Starlette would pass any upload over 1 MB through a temporary file, and take all at once. The
    picker shows an HTTP error only as its number, so a refused file arrives as `NOT_RECEIVED`.
    """
    MultiPartParser.spool_max_size = most_megabytes * 2**20
    parse, arriving = inspect.unwrap(MultiPartParser.parse), list[float]()

    async def has_room(need: float) -> bool:
        give_up = time.monotonic() + UPLOAD_SECONDS
        while need > 0.5:
            # A large file would only lie in the queue for reading, and Streamlit copies it there.
            is_early = need > 4 and len(arriving) + budget.queue >= 3
            wanted = need + sum(arriving) + ROOM_TO_READ
            if not is_early and budget.free() >= wanted:
                break
            if not (arriving or budget.queue) or time.monotonic() > give_up:
                return await asyncio.to_thread(budget.has_room, wanted)
            await asyncio.sleep(0.5)
        return True

    @wraps(parse)
    async def parse_in_turn(parser: Any) -> Any:
        need = 2e-6 * int(parser.headers.get("content-length", most_megabytes * 2**20))
        if not await has_room(need):
            parser.on_part_data = lambda *_: None
            form = await parse(parser)
            for part in form.values():
                if not isinstance(part, str):
                    part.file = io.BytesIO(NOT_RECEIVED)
            return form
        arriving.append(need)
        try:
            return await parse(parser)
        finally:
            # A large one still counts until its visitor has had time to join the queue.
            asyncio.get_running_loop().call_later(2 * (need > 4), arriving.remove, need)

    MultiPartParser.parse = parse_in_turn  # type: ignore[method-assign,assignment]


def compress_scripts() -> None:
    """Streamlit sends its 3 MB of scripts as they are, to spare compressing them for everyone."""
    plain = inspect.unwrap(StaticFiles.file_response)

    @cache
    def compressed(path: str) -> bytes:
        return gzip.compress(Path(path).read_bytes(), 6)

    @wraps(plain)
    def file_response(
        files: Any, path: str, status: Any, scope: Any, *more: Any, **named: Any
    ) -> Any:
        is_accepted = "gzip" in Headers(scope=scope).get("accept-encoding", "")
        if not (is_accepted and str(path).endswith(".js") and scope["method"] == "GET"):
            return plain(files, path, status, scope, *more, **named)
        headers = {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
        return Response(compressed(str(path)), headers=headers, media_type="text/javascript")

    StaticFiles.file_response = file_response  # type: ignore[method-assign,assignment]


def drop_uploaded_files() -> None:
    """Streamlit keeps a file until the visit ends, even after its uploader has gone."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def fragment_that_reconnects(key: str) -> Callable[[F], F]:
    """A page with a timer reruns as soon as it reconnects, which restores it after a restart."""
    return st.fragment(run_every=86_400, key=key)  # "1d" would load pandas


def bell() -> Callable[[], None]:
    """A function by which any thread can have this visitor's browser ask for a rerun.

    Streamlit offers only polling, for which a class would need a whole core.
    """
    message, context = ForwardMsg(), get_script_run_ctx()
    mark: Any = st.container(key="bell").html('<i data-news=""></i>')
    assert context
    message.delta.new_element.html.body = '<i data-news="due"></i>'
    message.metadata.delta_path[:] = mark._cursor.delta_path
    message.metadata.active_script_hash = context.page_script_hash
    runtime, visit = get_instance(), context.session_id

    def send() -> None:
        if connected := runtime._session_mgr.get_active_session_info(visit):
            connected.session._enqueue_forward_msg(message)

    def ring() -> None:
        runtime._get_async_objs().eventloop.call_soon_threadsafe(send)

    return ring


def page_address() -> str:
    """Community Cloud runs the app in a frame under /~/+/; people should get the outer address."""
    return (st.context.url or "").removesuffix("/").removesuffix("/~/+")


def show_on_pills(name: str, pictures: Sequence[str]) -> None:
    """Pills take no pictures, so each button gets its own as a background."""
    button = f'[class*="st-key-{name}-"] button'
    rules = (
        f"{button}:nth-of-type({place})::before{{background-image:url({picture})}}"
        for place, picture in enumerate(pictures, start=1)
        if picture
    )
    st.html(f"<style>{''.join(rules)}</style>")
