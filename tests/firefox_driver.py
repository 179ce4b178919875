"""Drives an installed Firefox over WebDriver BiDi, since Playwright drives only its own build."""

import json
import re
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

ARROW_RIGHT = "\ue014"
# With no name resolution and no proxy, none of Firefox's own services can leave the machine.
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "messaging-system.rsexperimentloader.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
}


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.getTree")["contexts"][0]["context"]

    def open(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def wait_for(self, expression):
        """Its first value that is true."""
        target = {"context": self._context}
        for _ in range(600):
            found = self._send(
                "script.evaluate", expression=expression, target=target, awaitPromise=False
            )
            assert found["type"] == "success", found
            if value := found["result"].get("value"):
                return value
            time.sleep(0.1)
        raise TimeoutError(expression)

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self._send("input.performActions", context=self._context, actions=[keyboard])

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(90))
        assert answer["type"] == "success", answer
        return answer["result"]


@contextmanager
def firefox(path, folder):
    profile = folder / "profile"
    profile.mkdir()
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in _PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"ws://127\.0\.0\.1:\d+", line) for line in process.stderr)
            with connect(f"{next(filter(None, found))[0]}/session", max_size=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()
