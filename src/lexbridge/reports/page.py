"""The frame of every page: templates, escaping and the content security policy."""

from __future__ import annotations

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from lexbridge.version import __version__
from lexbridge.visible import visible


class Page(NamedTuple):
    html: str
    facts: dict[str, Any]  # its headline, for the caller


def _finalize(value: object) -> object:
    return value if isinstance(value, Markup) else visible(value)


def _plain(value: object) -> str:
    """A recorded option or metric, as a person would write it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return "; ".join(map(_plain, value))
    if isinstance(value, float):
        return f"{value:,.6g}" if abs(value) < 1 else f"{value:,.2f}".rstrip("0").rstrip(".")
    return f"{value:,}" if isinstance(value, int) else str(value)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("lexbridge.reports"),
        autoescape=True,
        finalize=_finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["plain"] = _plain
    environment.filters["tenths"] = lambda value: "–" if value is None else f"{value:.1f}"
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def _asset(name: str) -> Markup:
    return Markup((files("lexbridge.reports") / "templates" / name).read_text("utf-8"))


def _allowed(code: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"


def render(template: str, script: str | None = None, **context: Any) -> str:
    """Fill a template that extends `page.html`. The policy admits its style and script, and nothing else."""
    style, code = _asset("page.css"), _asset(script) if script else None
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_allowed(style)}"
    if code:
        policy += f"; script-src {_allowed(code)}"
    frame = {"style": style, "script": code, "policy": Markup(policy), "version": __version__}
    return _environment().get_template(template).render(frame | context)
