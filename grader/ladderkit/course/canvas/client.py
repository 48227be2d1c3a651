"""Talk to one assignment in Canvas. The token goes to that Canvas alone, and into no message."""

import contextlib
import ipaddress
import os
import re
import time
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from canvasapi.exceptions import CanvasException
from canvasapi.paginated_list import PaginatedList
from canvasapi.requester import Requester
from canvasapi.upload import Uploader
from canvasapi.util import combine_kwargs
from requests.adapters import HTTPAdapter

from ladderkit.errors import KitError

TOKEN = "CANVAS_TOKEN"
SECONDS_TO_ANSWER = 60
WAITS = (1, 2, 4, 8, 16, 32, 64)  # seconds, after each time that Canvas asks for a pause
MAX_ITEMS = 100_000  # of one list

Json = dict[str, Any]

_ASSIGNMENT = re.compile(r"(?:/api/v1)?/courses/([0-9]+)/assignments/([0-9]+)(?:/.*)?")
_EXAMPLE = "https://canvas.example.edu/courses/1/assignments/2"


class Absent(KitError):
    """Canvas has nothing at an address."""


class Client:
    """Makes the calls for one assignment. Each raises KitError, with one line, if it fails."""

    def __init__(self, address: str) -> None:
        self.origin, course, assignment = _parts_of(address)
        self.course = f"courses/{course}"
        self.assignment = f"{self.course}/assignments/{assignment}"
        self.address = f"{self.origin}/{self.assignment}"
        token = os.environ.get(TOKEN, "").strip()
        if not re.fullmatch(r"[!-~]+", token):
            raise KitError(f"set {TOKEN} to an access token, from Account, Settings in Canvas")
        # canvasapi has no setting for timeouts or retries, so they go into its session.
        self._requester = Requester(self.origin, token)
        self._session: requests.Session = self._requester._session
        self._session.auth = lambda request: request  # or ~/.netrc would replace the token
        for scheme in ("https://", "http://"):
            self._session.mount(scheme, _Guard(self.origin, token))

    def close(self) -> None:
        self._session.close()

    def get(self, path: str, **options: object) -> Json:
        """Return the object at a path of the API."""
        with self._explained(path):
            answer = self._requester.request("GET", path, _kwargs=combine_kwargs(**options))
            return dict(answer.json())

    def get_all(self, path: str, **options: object) -> list[Json]:
        """Return every item of a list, from all of its pages."""
        items = []
        with self._explained(path):
            for item in PaginatedList(
                _plain, self._requester, "GET", path, _kwargs=combine_kwargs(**options)
            ):
                items.append(item)
                if len(items) > MAX_ITEMS:
                    raise KitError(f"Canvas lists more than {MAX_ITEMS:,} items at {path}")
        return items

    def put(self, path: str, **changes: object) -> None:
        """Change the object at a path of the API."""
        with self._explained(path):
            self._requester.request("PUT", path, _kwargs=combine_kwargs(**changes)).json()

    def upload(self, path: str, file: Path) -> int:
        """Upload a file by way of a path of the API, and return the file's id."""
        with self._explained(path):
            return int(Uploader(self._requester, path, file).start()[1]["id"])

    def download(self, attachment: Json, to: Path) -> None:
        """Save an attachment, which must have just the size that its record gives."""
        name, size = f"the file {attachment['id']}", int(attachment["size"])
        with self._explained(name), self._session.get(attachment["url"], stream=True) as answer:
            answer.raise_for_status()
            with to.open("wb") as file:
                for piece in answer.iter_content(2**16):
                    if file.write(piece) and file.tell() > size:
                        break
        if to.stat().st_size != size:
            raise KitError(f"Canvas sent {name} with the wrong size: try again")

    @contextlib.contextmanager
    def _explained(self, what: str) -> Iterator[None]:
        """Turn a failed call into one line. It never quotes the answer, which could be anything."""
        try:
            yield
        except requests.exceptions.SSLError:
            raise KitError(
                f"the certificate of {self.origin}, or of its files, is not trusted"
            ) from None
        except requests.Timeout:
            raise KitError(
                f"{self.origin} did not answer in {SECONDS_TO_ANSWER} seconds: try again"
            ) from None
        except (ValueError, TypeError, KeyError, AttributeError):
            raise KitError(
                f"Canvas's answer for {what} was cut short, or is not Canvas's: try again"
            ) from None
        except (requests.RequestException, CanvasException):
            raise KitError(
                f"the connection to {self.origin} failed, at {what}: try again"
            ) from None


class _Guard(HTTPAdapter):
    """Sends every request, including each redirect and each file's."""

    def __init__(self, origin: str, token: str) -> None:
        super().__init__()
        self._origin, self._token = origin, token

    def send(self, request: requests.PreparedRequest, *args: Any, **how: Any) -> requests.Response:
        origin = _origin_of(request.url or "")
        wants_the_token = request.headers.pop("Authorization", None) or request.method == "GET"
        if wants_the_token and origin == self._origin:
            request.headers["Authorization"] = f"Bearer {self._token}"
        how["timeout"] = SECONDS_TO_ANSWER
        for wait in (*WAITS, None):
            answer = super().send(request, *args, **how)
            if wait is None or not _is_throttled(answer):
                break
            answer.close()
            asked = answer.headers.get("Retry-After", "")
            time.sleep(min(int(asked), WAITS[-1]) if asked.isdecimal() else wait)
        if answer.status_code >= HTTPStatus.BAD_REQUEST:
            with answer:
                raise self._refusal(answer, origin, urlsplit(request.url or "").path)
        return answer

    def _refusal(self, answer: requests.Response, origin: str, path: str) -> KitError:
        status = answer.status_code
        if _is_throttled(answer):
            return KitError("Canvas is still asking for fewer requests: try again later")
        if origin != self._origin:
            return KitError(f"Canvas's store of files answered with the error {status}: try again")
        if status == HTTPStatus.UNAUTHORIZED and "WWW-Authenticate" in answer.headers:
            return KitError(f"Canvas does not accept the token in {TOKEN}: make a new one")
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            return KitError(
                f"the token lacks the right to {path}: use that of a teacher of the course"
            )
        if status == HTTPStatus.NOT_FOUND:
            return Absent(f"{origin} has nothing at {path}: check the address")
        return KitError(f"Canvas answered {path} with the error {status}")


def _is_throttled(answer: requests.Response) -> bool:
    if answer.status_code == HTTPStatus.FORBIDDEN:  # as Canvas said it until October 2025
        return "Rate Limit" in answer.text
    return answer.status_code == HTTPStatus.TOO_MANY_REQUESTS


def _plain(_: Requester, item: Json) -> Json:
    return item


def _parts_of(address: str) -> tuple[str, str, str]:
    """Return the origin, the course's id and the assignment's id in an address."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(address)
        match = _ASSIGNMENT.fullmatch(parts.path)
        if match and parts.hostname and "@" not in parts.netloc:
            return _origin_of(address), match[1], match[2]
    raise KitError(f"that is not the address of an assignment in Canvas, such as {_EXAMPLE}")


def _origin_of(url: str) -> str:
    """Return the scheme, host and port of an address. Raises KitError if it is not private."""
    parts = urlsplit(url)
    is_this_computer = parts.hostname == "localhost"
    with contextlib.suppress(ValueError):
        is_this_computer |= ipaddress.ip_address(parts.hostname or "").is_loopback
    if parts.scheme != "https" and not is_this_computer:
        raise KitError(f"{parts.hostname} was asked for without https, so nothing was sent to it")
    return f"{parts.scheme}://{parts.netloc.lower().removesuffix(':443')}"
