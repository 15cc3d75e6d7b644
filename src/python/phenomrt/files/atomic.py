"""Output files that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, can be written but must not be replaced."""
    return path.is_fifo() or path.is_char_device() or path.parent in (Path("/dev"), Path("/dev/fd"))


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None] = ()) -> None:
    """Raises, before any work is done, if an output cannot be written or would destroy an input."""
    taken = {path.resolve() for path in inputs if path}
    for path in outputs:
        if path is None or _is_stream(path):
            continue
        target = path.resolve()
        if target in taken:
            raise ValueError(f"{path} is also an input or another output: choose another name")
        if target.is_dir():
            raise ValueError(f"{path} is a folder: name a file")
        if not target.parent.is_dir():
            raise ValueError(f"{path} cannot be written: there is no folder {target.parent}")
        if not all(os.access(p, os.W_OK) for p in (target.parent, target) if p.exists()):
            raise ValueError(f"{path} cannot be written: permission denied")
        taken.add(target)


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """A temporary path to write to, which takes the place of `path` if the block ends normally."""
    if _is_stream(path):
        yield path
        return
    target = path.resolve()
    with TemporaryDirectory(dir=target.parent, prefix=".phenomrt-") as folder:
        draft = Path(folder, path.name)
        yield draft
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
