"""All that Python assumes of Streamlit and its host beyond their documented interfaces.

tests/browser/test_internals.py has a test for each, and streamlit.css, loader.js and
component.js hold the same for their languages.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx

F = TypeVar("F", bound=Callable[..., object])


def keep_uploads_in_memory(megabytes: int) -> None:
    """Starlette would otherwise pass any upload over 1 MB through a temporary file."""
    MultiPartParser.spool_max_size = megabytes * 2**20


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
