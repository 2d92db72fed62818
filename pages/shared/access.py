"""Whose classes a visitor may open, decided from how the server is set up and was reached."""

import hashlib
import json
import threading
from collections.abc import Mapping
from enum import Enum, auto
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mldcm_core.home import private_folder
from mldcm_core.store.shelf import Shelf

_THIS_MACHINE = {"localhost", "127.0.0.1", "::1"}
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip", "cf-", "tailscale-")

# A request through a proxy proves that others can reach this server, and they can forge headers.
_reached_from_outside = threading.Event()


class Mode(Enum):
    OWN_COMPUTER = auto()
    SIGN_IN = auto()
    VISIT = auto()


class PrivateDownloads:
    """Middleware that keeps downloads out of the caches of proxies and shared browsers."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def uncached(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Cache-Control"] = "private, no-store"
            await send(message)

        is_download = "/media/" in scope.get("path", "") and "/static/" not in scope["path"]
        await self.app(scope, receive, uncached if is_download else send)


def _set_up_for_this_machine() -> bool:
    hosts = st.get_option("server.allowedHosts")
    names = {st.get_option("server.address"), st.get_option("browser.serverAddress"), *hosts}
    return (
        bool(hosts)
        and names <= _THIS_MACHINE
        and st.get_option("server.enableCORS")
        and not st.get_option("server.corsAllowedOrigins")
        and not st.get_option("server.baseUrlPath")
    )


def came_directly(headers: Mapping[str, str], port: int) -> bool:
    """Whether a browser on this machine asked for this very port, with nothing in between."""
    for name, value in headers.items():
        name = name.lower()
        if name.startswith(_PROXY_HEADERS):
            return False
        if name in ("host", "origin"):
            address = urlsplit(value if name == "origin" else f"//{value}")
            if address.hostname not in _THIS_MACHINE or (address.port or 80) != port:
                return False
    return True


def mode() -> Mode:
    if st.secrets.load_if_toml_exists() and "auth" in st.secrets:
        return Mode.SIGN_IN
    if not came_directly(st.context.headers, st.get_option("server.port")):
        _reached_from_outside.set()
    if _set_up_for_this_machine() and not _reached_from_outside.is_set():
        return Mode.OWN_COMPUTER
    return Mode.VISIT


def account_folder(user: Mapping[str, object]) -> str:
    """Issuer and subject are the only claims that identify a person for good."""
    return hashlib.sha256(json.dumps([user["iss"], user["sub"]]).encode()).hexdigest()


def open_shelf(current: Mode) -> Shelf:
    if current is Mode.OWN_COMPUTER:
        return Shelf(private_folder("classes"))
    if current is Mode.SIGN_IN:
        private_folder("accounts")
        return Shelf(private_folder(f"accounts/{account_folder(st.user)}"))
    return Shelf(None)


def require_sign_in() -> None:
    """Where the server has sign-in, show nothing else until the visitor has used it."""
    if mode() is Mode.SIGN_IN and not st.user.get("is_logged_in"):
        st.title("Sign in to see your classes")
        st.write("Your classes are kept on this server, and only your account opens them.")
        st.button("Sign in", type="primary", on_click=st.login)
        st.stop()
