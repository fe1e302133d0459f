"""The table of every key, made from the models: python -m survsieve.config.reference > config/README.md"""

import json
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from survsieve.config.methods import Method
from survsieve.config.penalties import PenaltySettings
from survsieve.config.root import Config
from survsieve.config.simulations import Scenario, Study
from survsieve.lookup import resolve

INTRODUCTION = """# The config

A config is one YAML file. It stands alone: what it leaves out takes the default below, not the value in `config.yaml`.
Paths are relative to the working directory. An unknown key is an error before any job starts. A run writes its
settings, defaults filled in, to `results/config.yaml`.

| File | Runs |
|---|---|
| `config.yaml` | the offline default: a small study and the embedded cohort |
| `kirc.yaml` | a TCGA study from cBioPortal, once downloaded (docs/guide/kirc.md) |
| `metabric.yaml` | METABRIC, with competing deaths, a treatment and gene sets (docs/guide/metabric.md) |
| `xu2018.yaml` | Xu et al. (2018), on the lasso in Cox models: 192 scenarios, and GSE10846 from GEO |
| `wang2021.yaml` | Wang et al. (2021): five methods on continuous and binary outcomes |
| `penalties.yaml` | seven ways of tuning, crossed with four penalties |
| `calibration.yaml` | achieved against requested FDR |
| `networks.yaml` | network estimators and their edge recovery |

This page is generated: `python -m survsieve.config.reference > config/README.md`.
"""
METHOD_INTRODUCTION = """
## Methods

An item of `methods` is a method's name, or a variant such as `{name: crt05, method: crt, fdr: 0.05}`.
`survsieve.select` takes the same keys as arguments.
"""


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    if get_origin(annotation) is not Literal:
        for argument in get_args(annotation):
            yield from _parts(argument)


def _nested(field: FieldInfo) -> list[type[BaseModel]]:
    models = (part for part in _parts(field.annotation) if isinstance(part, type) and not get_origin(part))
    return [model for model in models if issubclass(model, BaseModel) and model is not Method]


def _row(key: str, field: FieldInfo) -> str:
    choices = [
        value for part in _parts(field.annotation) if get_origin(part) is Literal for value in get_args(part)
    ]
    limits = [
        f"{sign} {getattr(limit, name):,}"
        for limit in field.metadata
        for name, sign in (("gt", ">"), ("ge", "≥"), ("lt", "<"), ("le", "≤"))
        if hasattr(limit, name)
    ]
    default = "required" if field.is_required() else ""
    if not field.is_required() and not _nested(field) and field.default not in (None, (), [], {}):
        default = "" if field.default_factory else f"`{json.dumps(field.default).replace(chr(34), '')}`"
    return f"| `{key}` | {default} | {', '.join([*map(str, choices), *limits])} | {field.description or ''} |"


def _table(title: str, fields: dict[str, FieldInfo]) -> Iterator[str]:
    yield f"\n{title}\n\n| Key | Default | Values | Meaning |\n|---|---|---|---|"
    yield from (_row(key, field) for key, field in fields.items())


def _tables(model: type[BaseModel], path: str) -> Iterator[str]:
    fields = {
        key: model.model_fields[key] for key in sorted(model.model_fields, key=lambda key: key != "name")
    }
    if model is Study:
        fields = {key: field for key, field in fields.items() if key != "shared"} | Scenario.model_fields
    yield from _table(f"## `{path}`" if path else "## Top level", fields)
    for key, field in fields.items():
        for nested in _nested(field):
            yield from _tables(nested, f"{path}.{key}".lstrip("."))


def _method_tables() -> Iterator[str]:
    presets = resolve("survsieve.selection.registry:METHODS")
    yield METHOD_INTRODUCTION.rstrip()
    yield from _table("### Penalty keys", PenaltySettings.model_fields)
    shared = PenaltySettings.model_fields
    for target in dict.fromkeys(entry.settings for entry in presets.values()):
        model = resolve(target)
        names = ", ".join(f"`{name}`" for name, entry in presets.items() if entry.settings == target)
        own = {
            key: field
            for key, field in model.model_fields.items()
            if key not in Method.model_fields and (key not in shared or field.default != shared[key].default)
        }
        also = "\n\nThe penalty keys, and:" if issubclass(model, PenaltySettings) else ""
        yield from _table(f"### {names}{also}", own)


def reference() -> str:
    return "\n".join([INTRODUCTION.rstrip(), *_tables(Config, ""), *_method_tables()]) + "\n"


if __name__ == "__main__":
    print(reference(), end="")
