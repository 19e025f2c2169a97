"""Keeps the tab's copy of the uploads up to date, and takes it back after a lost visit."""

import streamlit as st

from playground.app import components, files, visitor
from playground.app.progress import progress_bar
from playground.errors import InputError
from playground.hosting.memory import NoRoomError
from playground.session import backup
from playground.text import text


@st.fragment
def exchange() -> None:
    session = visitor.current()
    arriving = session.backup.arriving
    if arriving and not arriving.missing:
        size = sum(len(words or "") for words in arriving.columns.values())
        try:
            progress = progress_bar("backup", text("page.restoring"))
            session.restore(files.opened(size, progress, backup.unpacked, arriving))
        except (InputError, NoRoomError) as fault:
            session.give_up_restoring(text("page.not_restored", fault=fault))
        st.rerun()
    if arriving:
        with st.container(key="progress-restoring"):
            st.progress(1 - len(arriving.missing) / len(arriving.columns), text("page.restoring"))
    with st.container(key="backup"):
        components.backup(session)
