"""Buttons that change the page rather than the experiment."""

from collections.abc import Callable

import streamlit as st

from playground.app import visitor


def sets(**fields: object) -> Callable[[], None]:
    return visitor.on_click(lambda state: state.updated(**fields))


def quiet_button(
    label: str, key: str, icon: str | None, on_click: Callable[[], None], is_enabled: bool = True
) -> None:
    st.button(
        label,
        key=key,
        icon=icon and f":material/{icon}:",
        size="small",
        type="tertiary",
        disabled=not is_enabled,
        on_click=on_click,
    )
