"""A digest of everything, besides the rows, that a result depends on."""

from importlib.util import find_spec
from pathlib import Path

from whywrong.marking.setup import Setup
from whywrong.models.cache import content_key
from whywrong.models.folder import MANIFEST

_PACKAGE = Path(__file__).parents[1]
_OPTIONAL = ("sympy", "onnxruntime")
"""Without these, limits are left undecided and a catalogue is ranked by its words alone."""


def edition_of(setup: Setup) -> bytes:
    """Of whywrong's own code, since two commits can share a version number; of the options; and of their files."""
    sources = sorted(
        (path for path in _PACKAGE.rglob("*") if path.suffix in (".py", ".toml", ".sql")), key=Path.as_posix
    )
    files = [setup.catalogue, setup.rubric, setup.model and Path(setup.model, MANIFEST)]
    options = setup.top, setup.embedder, setup.scans, [*map(bool, files)], [bool(find_spec(name)) for name in _OPTIONAL]
    contents = (Path(file).read_bytes().replace(b"\r\n", b"\n") for file in (*sources, *filter(None, files)))
    return bytes.fromhex(content_key(repr(options), *contents))
