"""One file over HTTP, whole or not at all, with the cause of any failure in plain words."""

import time
from collections.abc import Callable, Iterator

import requests
from urllib3 import exceptions

PATIENCE_SECONDS = 30.0
# A socket's time-out starts anew with every byte, so by itself it would never end a trickle.
_LEAST_BYTES_IN_THAT_TIME = 30_000
# The first that fits is taken.
_CAUSES: list[tuple[tuple[type[Exception], ...], str]] = [
    ((requests.exceptions.SSLError,), "the server's certificate could not be verified"),
    ((requests.exceptions.ProxyError,), "the proxy could not be reached"),
    ((requests.Timeout, exceptions.TimeoutError), "the server did not answer in time"),
    ((requests.ConnectionError,), "there is no connection to the server"),
    ((requests.TooManyRedirects,), "the server redirects without end"),
    ((ValueError,), "the address is not a valid http or https one"),
    ((OSError, exceptions.HTTPError), "the connection broke off"),
]


class DownloadError(Exception):
    """The message is the cause, as a clause."""


def download(url: str, size: int, report: Callable[[int], None]) -> bytes:
    """The content, which is known to have `size` bytes. `report` receives the bytes so far."""
    content, since, by_then = bytearray(), time.monotonic(), 0
    for piece in _pieces(url):
        content += piece
        if len(content) > size:
            raise DownloadError("the server sent another file")
        report(len(content))
        if len(content) - by_then >= _LEAST_BYTES_IN_THAT_TIME:
            since, by_then = time.monotonic(), len(content)
        elif time.monotonic() - since > PATIENCE_SECONDS:
            raise DownloadError("it is arriving too slowly")
    return bytes(content)


def _pieces(url: str) -> Iterator[bytes]:
    """Each as soon as it arrives: iter_content would wait for a full chunk."""
    try:
        with requests.get(url, stream=True, timeout=PATIENCE_SECONDS) as response:
            if not response.ok:
                answer = f"{response.status_code} {response.reason}".strip()
                raise DownloadError(f"the server answered {answer}")
            while piece := response.raw.read1(2**16, decode_content=True):
                yield piece
    except (OSError, ValueError, exceptions.HTTPError) as error:
        cause = next(words for kinds, words in _CAUSES if isinstance(error, kinds))
        raise DownloadError(cause) from error
