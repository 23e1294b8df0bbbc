"""A data set from GitHub into its folder. A file takes its name only once its checksum holds, and replaces nothing."""

import json
from collections.abc import Iterator
from hashlib import sha1, sha256
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from whywrong.evaluation.sources import Published, Source
from whywrong.records import InputError

CREDIT, CHECKSUMS = "SOURCE.txt", "SHA256SUMS"
_FILES, _API = "https://raw.githubusercontent.com", "https://api.github.com"
_HEADERS = {"user-agent": "whywrong", "accept": "application/vnd.github.object+json"}
_SECONDS, _MOST_BYTES = 20, 200_000_000


def fetch(source: Source, folder: Path, mirror: str | None = None) -> Iterator[str]:
    """Gives a line for each file. One that is there already, and whole, needs no request."""
    if mirror and urlsplit(mirror).scheme not in ("http", "https"):
        raise InputError("--mirror is not a web address. It should look like https://example.org/github")
    own = folder / source.name
    recorded = (own / CHECKSUMS).read_text("utf-8", "replace").splitlines() if (own / CHECKSUMS).is_file() else []
    checksums = {name: checksum for checksum, _, name in (line.partition("  ") for line in recorded)}
    for file in source.files:
        path = own / file.name
        found = sha256(path.read_bytes()).hexdigest() if path.exists() else None
        if found is None or found != (file.sha256 or checksums.get(file.name)):
            content = _checked(source, file, mirror and mirror.rstrip("/"))
            if found not in (None, sha256(content).hexdigest()):
                raise InputError(
                    f"{path}: it is not the published file, and was left as it is. Move it away to get that."
                )
            _write(path, content)
        checksums[file.name] = sha256(path.read_bytes()).hexdigest()
        _write(own / CHECKSUMS, "".join(f"{checksum}  {name}\n" for name, checksum in checksums.items()).encode())
        _write(own / CREDIT, f"{source.credit}\nLicence: {source.licence}\nFrom: {source.origin}\n".encode())
        against = "our SHA-256" if file.sha256 else "the publisher's Git object id"
        yield f"{path}: {'there already' if found else 'downloaded'}, and checked against {against}."


def _checked(source: Source, file: Published, mirror: str | None) -> bytes:
    revision, parts = file.revision or source.revision, []
    for path in file.paths:
        content = _get(url := f"{mirror or _FILES}/{source.repository}/{revision}/{path}")
        if file.sha256:
            is_whole = sha256(content).hexdigest() == file.sha256
        else:
            listed = _get(f"{mirror or _API}/repos/{source.repository}/contents/{path}?ref={revision}")
            object_id = sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
            is_whole = _object_id(listed) == object_id
        if not is_whole:
            raise InputError(f"{url}: its checksum is wrong, so it was not kept. Try again, on another network.")
        parts.append(content)
    try:
        return json.dumps([row for part in parts for row in json.loads(part)]).encode() if parts[1:] else parts[0]
    except (ValueError, TypeError):
        raise InputError(f"{source.origin}: {' and '.join(file.paths)} are not lists in JSON.") from None


def _object_id(listed: bytes) -> object:
    try:
        return json.loads(listed)["sha"]
    except (ValueError, KeyError, TypeError):
        return None


def _get(url: str) -> bytes:
    try:
        with urlopen(Request(url, headers=_HEADERS), timeout=_SECONDS) as response:
            content: bytes = response.read(_MOST_BYTES)
            return content
    except HTTPError as error:
        remedy = "GitHub limits requests: try again in an hour" if error.code in (403, 429) else "Get it by hand"
        raise InputError(f"{url}: the server answered with status {error.code}. {remedy}.") from None
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"{url} can't be reached ({getattr(error, 'reason', error)}). Check the connection.") from None


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    (draft := path.with_name(f".{path.name}.draft")).write_bytes(content)
    draft.replace(path)
