"""Flags and TOML files, both derived from an options dataclass."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from lexbridge.errors import InputError
from lexbridge.files import atomic_write, open_input, read_lines, require_absent
from lexbridge.options.base import Options, flag_of, kind_of, spec_of

_METAVARS = {int: "N", float: "X", str: "NAME"}


def add_output(parser: argparse.ArgumentParser, metavar: str, help: str, default: str | None = None) -> None:
    parser.add_argument(
        "-o", "--output", metavar=metavar, help=help, default=default, required=default is None
    )


def add_options(parser: argparse.ArgumentParser, options: type[Options]) -> None:
    groups: dict[str, Any] = {"options": parser}
    for declared in reversed(fields(options)):  # a command's own options before the inherited ones
        spec, kind = spec_of(declared), kind_of(declared)
        if spec.group not in groups:
            groups[spec.group] = parser.add_argument_group(spec.group)
        settings: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
        if kind is not bool:
            metavar = None if spec.choices else _METAVARS[kind]
            settings = {"type": kind, "choices": spec.choices or None, "metavar": metavar}
        default = (
            "" if declared.default is None or declared.default is False else f" (default: {declared.default})"
        )
        help = (spec.help + default).replace("%", "%%")
        groups[spec.group].add_argument(
            flag_of(declared.name), default=argparse.SUPPRESS, help=help, **settings
        )
    parser.add_argument(
        "--config",
        metavar="FILE.toml",
        help="read options from a file; flags win over it. Input files, such as dictionaries, and outputs "
        "are arguments, not options, so it does not hold them",
    )
    parser.add_argument(
        "--write-config",
        metavar="FILE.toml",
        nargs="?",
        const="-",
        help="write the resolved options to a file and go on; with no file, print them and stop",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace what an earlier run wrote")


def chosen_options(arguments: argparse.Namespace, options: type[Options]) -> dict[str, Any]:
    """The resolved options, as keywords for the API. Precedence: preset, file, flag."""
    flags = {f.name: getattr(arguments, f.name) for f in fields(options) if hasattr(arguments, f.name)}
    config = _read_config(arguments.config)
    if misplaced := (config.keys() & vars(arguments)) - {f.name for f in fields(options)}:
        message = f"{min(misplaced)!r} is an argument, not an option, so a config does not hold it"
        raise InputError(f"{message}; give it on the command line", arguments.config)
    if "preset" in flags and config.get("preset", flags["preset"]) != flags["preset"]:
        message = f"holds settings of the preset {config['preset']!r}, which would overrule --preset"
        raise InputError(
            f"{message}; leave out the flag, or write a config for that preset", arguments.config
        )
    values = options.resolve(config | flags).record()
    if arguments.write_config:
        _write_config(values, arguments.write_config, arguments.overwrite)
    return values


def _read_config(path: str | None) -> dict[str, Any]:
    if path is None:
        return {}
    import tomllib

    try:
        with open_input(path) as stream:
            values = tomllib.loads(stream.read().decode("utf-8-sig"))
        return {key.replace("-", "_"): value for key, value in values.items()}
    except UnicodeDecodeError:
        raise InputError("not valid UTF-8, as TOML must be; save it as UTF-8", path) from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'not valid TOML: {error}; write lines such as method = "auto"', path) from None


def _write_config(values: dict[str, Any], path: str, overwrite: bool) -> None:
    import tomli_w

    text = tomli_w.dumps(values).encode()
    if path == "-":
        print(text.decode(), end="", flush=True)
        sys.exit(0)
    if Path(path).suffix.lower() != ".toml":  # or it would take the next word of the command for a name
        raise InputError(
            f"--write-config takes a name that ends in .toml, not {path!r}; or put it last, to print"
        )
    if not Path(path).is_file() or Path(path).read_bytes() != text:
        require_absent(path, overwrite)
        with atomic_write(path) as stream:
            stream.write(text)


def word_batches(words: list[str], encoding: str) -> Iterator[list[str]]:
    """The words given, or else the lines of stdin: one at a time from a person, all at once from a pipe."""
    if words and words != ["-"]:
        yield words
    elif sys.stdin.isatty():
        ending = "Ctrl-Z, then Enter," if sys.platform == "win32" else "Ctrl-D"
        print(f"Type a word on each line, and {ending} to end.", file=sys.stderr)
        yield from ([line.strip()] for line in read_lines("-", encoding) if line.strip())
    else:
        yield [word for line in read_lines("-", encoding) if (word := line.strip(" \t"))]
