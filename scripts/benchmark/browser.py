"""Drives a headless Chromium through chromedriver, to time the marking page."""

import json
import shutil
import subprocess
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Send = Callable[[str, dict[str, Any]], Any]

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--no-sandbox",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--window-size=1366,900",
]


def call(method: str, address: str, body: dict[str, Any]) -> Any:
    request = urllib.request.Request(address, json.dumps(body).encode(), method=method)
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(request) as reply:
        return json.load(reply)["value"]


@contextmanager
def browser() -> Iterator[Send]:
    """Gives a function that sends one WebDriver command, such as `/url`."""
    driver = subprocess.Popen(
        ["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True
    )
    try:
        started = next(line for line in driver.stdout or [] if "successfully" in line)
        sessions = f"http://127.0.0.1:{started.split()[-1].rstrip('.')}/session"
        options = {"binary": shutil.which("chromium"), "args": FLAGS}
        wishes = {"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}}
        session = f"{sessions}/{call('POST', sessions, wishes)['sessionId']}"
        try:
            yield lambda path, body: call("POST", session + path, body)
        finally:
            call("DELETE", session, {})
    finally:
        driver.kill()
        driver.wait()
