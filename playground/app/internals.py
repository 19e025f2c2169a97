"""All that Python assumes of Streamlit and its host beyond their documented interfaces.

tests/browser/test_internals.py has a test for each, and streamlit.css, loader.js and
component.js hold the same for their languages.
"""

import asyncio
import inspect
import time
from collections.abc import Callable, Sequence
from functools import wraps
from http import HTTPStatus
from typing import Any, TypeVar

import streamlit as st
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx

F = TypeVar("F", bound=Callable[..., object])
UPLOAD_SECONDS = 300  # that a file waits for room
ROOM_TO_READ = 100  # megabytes that files leave free, or none of them could be read


def receive_uploads(most_megabytes: int, free_megabytes: Callable[[], float]) -> None:
    """In memory, and only once there is room; until then a file waits in its browser.

    Starlette would pass any upload over 1 MB through a temporary file, and take all at once.
    """
    MultiPartParser.spool_max_size = most_megabytes * 2**20
    parse, arriving = inspect.unwrap(MultiPartParser.parse), list[float]()

    @wraps(parse)
    async def parse_in_turn(parser: MultiPartParser) -> Any:
        need = 2e-6 * int(parser.headers.get("content-length", most_megabytes * 2**20))
        give_up = time.monotonic() + UPLOAD_SECONDS
        while need > 1 and free_megabytes() < need + sum(arriving) + ROOM_TO_READ:
            if time.monotonic() > give_up:
                raise HTTPException(HTTPStatus.INSUFFICIENT_STORAGE)
            await asyncio.sleep(0.5)
        arriving.append(need)
        try:
            return await parse(parser)
        finally:
            arriving.remove(need)

    MultiPartParser.parse = parse_in_turn  # type: ignore[method-assign,assignment]


def drop_uploaded_files() -> None:
    """Streamlit keeps a file until the visit ends, even after its uploader has gone."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


def fragment_that_reconnects(function: F) -> F:
    """A page with a timer reruns as soon as it reconnects, which restores it after a restart."""
    return st.fragment(function, run_every="1d")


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
