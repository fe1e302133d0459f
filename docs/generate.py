"""Write the reference pages that come from the code: python docs/generate.py"""

import argparse
import dataclasses
import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, get_type_hints

import survsieve
import survsieve.networks
from survsieve.cli import make_parser

FOLDER = Path(__file__).parent / "reference"
GENERATED = "This page is generated from {}: `python docs/generate.py`."
PYTHON = f"""# Python API

[From Python](../guide/python.md) shows these at work. Methods take
[the config's keys](../../config/README.md#methods) as arguments.
The examples assume `import numpy as np` and that the name is imported.

{GENERATED.format("the docstrings")}"""
COMMANDS = f"""# Command line

`survsieve` sets up a folder and scores new patients. The analysis itself is run by `snakemake`, in that folder:

| Command | Does |
|---|---|
| `snakemake --cores 2` | everything in `config/config.yaml` |
| `snakemake --cores 2 --configfile FILE` | the same for another [config](../../config/README.md), which stands alone |
| `snakemake TARGET --cores 2` | one of the [outputs](outputs.md); put targets before `--configfile` |
| `snakemake --dry-run` | checks the config and lists the jobs |
| `snakemake --profile FOLDER` | runs the jobs on [a cluster](clusters.md) |

`survsieve` exits with status 1 and names the cause if an input cannot be used, and with 2 if the arguments are wrong.
`survsieve --version` prints the release. [New patients](../guide/new-patients.md) explains `predict`.

{GENERATED.format("the commands' help")}"""


def _signature(name: str, function: Any) -> str:
    """Without annotations: the docstring gives the types in words."""
    own = inspect.signature(function)
    plain = [one.replace(annotation=one.empty) for one in own.parameters.values() if one.name != "self"]
    return f"{name}{own.replace(parameters=plain, return_annotation=own.empty)}"


def _docstring(thing: Any) -> Iterator[str]:
    """From numpydoc's form."""
    summary, *rest = re.split(r"\n(\w+)\n-{3,}\n", inspect.getdoc(thing) or "")
    yield summary.strip()
    for title, body in zip(rest[::2], rest[1::2], strict=True):
        yield f"**{title}**"
        if title == "Examples":
            yield f"```pycon\n{body.strip()}\n```"
            continue
        items = []
        for entry in re.split(r"\n(?=\S)", body.strip()):
            head, _, text = entry.partition("\n")
            name, _, kind = head.partition(" : ")
            items.append(f"- `{name}`{f' ({kind})' * bool(kind)}{': ' * bool(text)}{' '.join(text.split())}")
        yield "\n".join(items)


def _members(kind: type) -> Iterator[str]:
    for name, member in vars(kind).items():
        is_value = isinstance(member, property | cached_property)
        written_here = getattr(getattr(kind, name, None), "__module__", "").startswith("survsieve")
        if not name.startswith("_") and (is_value or written_here) and (text := getattr(kind, name).__doc__):
            head = name if is_value else _signature(name, getattr(kind, name))
            yield f"- `{head}`: {' '.join(text.split())}"


def _entry(name: str, thing: Any) -> Iterator[str]:
    yield f"## `{name}`"
    if not (inspect.isclass(thing) and issubclass(thing, Exception)):
        yield f"```\n{_signature(thing.__name__, thing)}\n```"
    yield from _docstring(thing)
    kind = thing if inspect.isclass(thing) else get_type_hints(thing).get("return")
    if (kind is thing or dataclasses.is_dataclass(kind)) and (members := list(_members(kind))):
        yield "**Methods**" if kind is thing else f"**Of a `{kind.__name__}`**"
        yield "\n".join(members)


def python_page() -> Iterator[str]:
    public = {
        f"survsieve.{name}": getattr(survsieve, name) for name in sorted(survsieve.__all__, key=str.lower)
    }
    for name in survsieve.networks.__all__:
        if inspect.isfunction(thing := getattr(survsieve.networks, name)) and thing not in public.values():
            public[f"survsieve.networks.{name}"] = thing
    yield PYTHON
    yield "\n".join(
        ["| Name | Does |", "|---|---|"]
        + [
            f"| [`{name}`](#{name.replace('.', '').lower()}) | {thing.__doc__.splitlines()[0]} |"
            for name, thing in public.items()
        ]
    )
    for name, thing in public.items():
        yield from _entry(name, thing)


def command_page() -> Iterator[str]:
    yield COMMANDS
    commands = next(own for own in make_parser()._actions if isinstance(own, argparse._SubParsersAction))
    for name, parser in commands.choices.items():
        rows = ["| Argument | Is |", "|---|---|"]
        for action in parser._actions[1:]:
            value = [action.metavar or action.dest.upper()] * (action.nargs != 0) + ["..."] * (
                action.nargs == "+"
            )
            rows.append(
                f"| `{' '.join([*filter(None, [', '.join(action.option_strings)]), *value])}` | {action.help} |"
            )
        yield from (
            f"## `survsieve {name}`",
            f"{parser.description[0].upper()}{parser.description[1:]}.",
            "\n".join(rows),
        )


def pages() -> dict[Path, str]:
    parts = {"python.md": python_page(), "command-line.md": command_page()}
    return {FOLDER / name: "\n\n".join(page) + "\n" for name, page in parts.items()}


if __name__ == "__main__":
    for file, text in pages().items():
        file.write_text(text, encoding="utf-8")
