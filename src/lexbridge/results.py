"""Result folders: a manifest, and the numbered data folder that it names.

A new result goes into a new data folder and the manifest is replaced last, so a run that is killed at any
moment leaves the earlier result whole.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from lexbridge.errors import InputError
from lexbridge.files import Location, atomic_write
from lexbridge.version import __version__

MANIFEST = "lexbridge.json"
ALIGNMENT, ALIGNMENT_SET, LANGUAGE_MODEL = "alignment", "alignment-set", "language-model"
CORPUS, TRANSLATOR, BOOTSTRAP = "corpus", "translator", "bootstrap"
ALIGNMENT_SPACE = "alignment-space"
_FORMAT_VERSIONS = {
    ALIGNMENT: 1,
    ALIGNMENT_SET: 1,
    ALIGNMENT_SPACE: 1,
    BOOTSTRAP: 1,
    CORPUS: 1,
    LANGUAGE_MODEL: 1,
    TRANSLATOR: 1,
}
STAGES = "checkpoints/lexbridge-stages"
MARKER = ".lexbridge"  # tells an unfinished result from somebody's own folder
_LOCK = ".lexbridge.lock"
_DATA = re.compile(r"lexbridge-([0-9]+)")
_LOOP_CHECKPOINTS = ("checkpoints/best.safetensors", "checkpoints/step-??????????.safetensors")
_LOOP_LOG = "logs/events.out.tfevents.lexbridge.*"
_CHECKPOINTS = {
    ALIGNMENT: ("checkpoints/adversarial.safetensors",),
    LANGUAGE_MODEL: _LOOP_CHECKPOINTS,
    TRANSLATOR: _LOOP_CHECKPOINTS,
    BOOTSTRAP: (*_LOOP_CHECKPOINTS, f"{STAGES}/**/*"),
}
_LOGS = {
    ALIGNMENT: ("logs/restart-*/events.out.tfevents.lexbridge.*",),
    LANGUAGE_MODEL: (_LOOP_LOG, "logs/details/step-??????????.tsv"),
    TRANSLATOR: (_LOOP_LOG,),
    BOOTSTRAP: (_LOOP_LOG,),
}


def is_result(location: Location) -> bool:
    return (Path(location).expanduser() / MANIFEST).is_file()


def read_manifest(location: Location, *kinds: str) -> dict[str, Any]:
    """The manifest, checked to be of a format that this release reads, and of one of any `kinds`."""
    folder = Path(location).expanduser()
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        found = manifest["kind"]
        newer = manifest["format_version"] > _FORMAT_VERSIONS.get(found, 0)
    except (FileNotFoundError, NotADirectoryError):
        if (folder / MARKER).exists():
            raise InputError(
                "the run that writes this folder has not finished; run it again", folder
            ) from None
        cause = f"not a result folder, as it has no {MANIFEST}" if folder.exists() else "no such folder"
        raise InputError(f"{cause}; name the folder that was given to -o", folder) from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", folder / MANIFEST) from None
    except (ValueError, KeyError, TypeError):
        raise damaged(folder) from None
    if newer:
        written = f"format version {manifest['format_version']}"
        raise InputError(f"written by a newer lexbridge, in {written}; upgrade lexbridge", folder)
    if kinds and found not in kinds:
        needed = " or ".join(map(repr, kinds))
        raise InputError(f"this result is of the kind {found!r}, and {needed} is needed here", folder)
    return manifest


def kind_of(location: Location) -> str | None:
    return read_manifest(location)["kind"] if is_result(location) else None


def data_folder(location: Location, manifest: dict[str, Any]) -> Path:
    if not _DATA.fullmatch(str(manifest.get("data"))):
        raise damaged(location)
    return Path(location).expanduser() / str(manifest["data"])


def damaged(location: Location) -> InputError:
    return InputError("this result folder is damaged; restore it from a copy, or make it again", location)


@contextmanager
def reading(folder: Location) -> Iterator[None]:
    """Turn a missing or cut part of a result into one message."""
    from safetensors import SafetensorError

    try:
        yield
    except InputError:
        raise
    except (OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError):
        raise damaged(folder) from None


@contextmanager
def claim(location: Location, overwrite: bool, trains: str | None = None) -> Iterator[Path]:
    """Hold a folder for one run, refusing before any work if its result could not be written there.

    `trains` is the kind whose checkpoints the run can go on from.
    """
    from filelock import FileLock, Timeout

    if location == "-":
        raise InputError("a result is a folder, and cannot go to stdout; name a folder to write")
    folder = Path(location).expanduser()
    try:
        created = not folder.exists()
        _check_free(folder, overwrite, trains)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / MARKER).touch()
        held = FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(
            "another run is writing here; wait for it, or choose another folder", folder
        ) from None
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror}); choose another folder", folder) from None
    try:
        with held:
            _check_free(folder, overwrite, trains)  # another run may have finished meanwhile
            yield folder
    finally:
        with suppress(OSError):
            if {entry.name for entry in folder.iterdir()} <= {MARKER, _LOCK}:  # nothing came of the run
                for entry in folder.iterdir():
                    entry.unlink()
                if created:
                    folder.rmdir()


def claim_to_train(location: Location, overwrite: bool, kind: str | None) -> AbstractContextManager[Path]:
    """As `claim`, but a finished result that came from checkpoints of this kind may be trained further."""
    return claim(location, overwrite or (kind is not None and is_resumable(location, kind)), kind)


def holds_other_training(folder: Path) -> InputError:
    remedy = "choose another, or give that run up with --overwrite"
    return InputError(f"this folder holds the checkpoints of another command's run; {remedy}", folder)


def _check_free(folder: Path, overwrite: bool, trains: str | None) -> None:
    if is_result(folder):
        if not overwrite:
            raise InputError(
                "this folder holds a result; choose another, or replace it with --overwrite", folder
            )
    elif folder.exists() and not folder.is_dir():
        raise InputError("this is a file; name a folder to write", folder)
    elif folder.exists() and not (folder / MARKER).exists() and any(folder.iterdir()):
        raise InputError(
            "this folder holds files that lexbridge did not write; name a new or empty one", folder
        )
    elif not overwrite:
        others = set().union(*_CHECKPOINTS.values()) - set(_CHECKPOINTS.get(trains or "", ()))
        if any(any(folder.glob(pattern)) for pattern in others):
            raise holds_other_training(folder)


@contextmanager
def writing(folder: Path, kind: str, manifest: dict[str, Any], trained_here: bool = False) -> Iterator[Path]:
    """Yield an empty data folder in a claimed `folder`. It becomes the result when the block ends."""
    from shutil import rmtree

    earlier = {entry: int(found[1]) for entry in folder.iterdir() if (found := _DATA.fullmatch(entry.name))}
    data = folder / f"lexbridge-{max(earlier.values(), default=0) + 1}"
    version = _FORMAT_VERSIONS[kind]
    head = {"kind": kind, "format_version": version, "lexbridge_version": __version__, "data": data.name}
    try:
        yield data
        text = json.dumps(head | manifest, indent=1, allow_nan=False)
    except BaseException:
        rmtree(data, ignore_errors=True)
        raise
    with atomic_write(folder / MANIFEST) as stream:
        stream.write(text.encode() + b"\n")
    for entry in earlier:
        rmtree(entry, ignore_errors=True)
    discard_training(folder, keep=kind if trained_here else None)


def is_resumable(location: Location, kind: str) -> bool:
    """Whether the folder's result is of this kind and came from its checkpoints, so training can go on."""
    folder = Path(location).expanduser()
    manifest = read_manifest(folder) if is_result(folder) else {}
    trained = manifest.get("kind") == kind and {"adversarial", "training", "stages"} & set(
        manifest.get("history", ())
    )
    return bool(trained) and any(any(folder.glob(pattern)) for pattern in _CHECKPOINTS[kind])


def discard_training(folder: Path, keep: str | None = None) -> None:
    """Remove checkpoints and curves, except those of the kind `keep`, and nothing of the user's."""
    owned = {kind: {*_CHECKPOINTS[kind], *_LOGS[kind]} for kind in _LOGS}
    patterns = set().union(*owned.values()) - owned.get(keep or "", set())
    for file in [file for pattern in patterns for file in folder.glob(pattern) if file.is_file()]:
        file.unlink()
        with suppress(OSError):  # a folder that still holds something stays
            for parent in file.relative_to(folder).parents[:-1]:
                (folder / parent).rmdir()
