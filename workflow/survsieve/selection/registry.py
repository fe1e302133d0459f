"""The one place that names the methods."""

import json
from dataclasses import dataclass, field
from typing import Any

from survsieve.config.base import parse
from survsieve.config.methods import Method
from survsieve.errors import InputError
from survsieve.lookup import resolve


@dataclass(frozen=True)
class Preset:
    settings: str  # imports the method's `Method` class
    colour: str  # the same in every figure
    fixed: dict[str, Any] = field(default_factory=dict)  # what the name stands for


# Colours come from the colour-blind-safe palettes of Okabe and Ito and of Paul Tol.
METHODS = {
    "cv": Preset("survsieve.selection.cv.settings:Cv", "#E69F00"),
    "cv_1se": Preset("survsieve.selection.cv.settings:CvOneSe", "#DDCC77"),
    "pcvl": Preset("survsieve.selection.cv.settings:Pcvl", "#CC79A7"),
    "ebic": Preset("survsieve.selection.ebic.settings:Ebic", "#0072B2"),
    "ebic_g2": Preset("survsieve.selection.ebic.settings:Ebic", "#56B4E9", {"gamma": None}),
    "ebic_refit": Preset("survsieve.selection.ebic.settings:Ebic", "#332288", {"refit": True}),
    "stability": Preset("survsieve.selection.stability.settings:Stability", "#009E73"),
    "cpss": Preset("survsieve.selection.stability.settings:Cpss", "#117733"),
    "ipss": Preset("survsieve.selection.stability.settings:Ipss", "#999933"),
    "knockoff": Preset("survsieve.selection.knockoff.settings:Knockoff", "#000000"),
    "crt": Preset("survsieve.selection.crt.settings:Crt", "#D55E00"),
    "lasso": Preset("survsieve.selection.cv.settings:Cv", "#E69F00", {"penalty": "lasso"}),
    "ridge": Preset("survsieve.selection.cv.settings:Ridge", "#888888", {"penalty": "ridge"}),
    "enet": Preset("survsieve.selection.cv.settings:Cv", "#44AA99", {"penalty": "enet"}),
    "alasso": Preset("survsieve.selection.cv.settings:Cv", "#AA4499", {"penalty": "alasso"}),
    "scad": Preset("survsieve.selection.cv.settings:Cv", "#6699CC", {"penalty": "scad"}),
    "mcp": Preset("survsieve.selection.cv.settings:Cv", "#661100", {"penalty": "mcp"}),
    "enet_budget": Preset("survsieve.selection.budget.settings:Budget", "#004488", {"penalty": "enet"}),
    "alasso_budget": Preset("survsieve.selection.budget.settings:Budget", "#EE6677", {"penalty": "alasso"}),
    "pls": Preset("survsieve.selection.pls.settings:Pls", "#997700"),
}


def parse_method(value: Any) -> Method:
    """From a method's name, or from a mapping of `method`, its settings and optionally a `name` of its own."""
    if isinstance(value, Method):
        return value
    given = dict(value) if isinstance(value, dict) else {"method": value}
    method = given.setdefault("method", given.get("name"))
    if not isinstance(method, str) or method not in METHODS:
        raise InputError(f"unknown method {method!r}; the methods are {', '.join(METHODS)}")
    preset = METHODS[method]
    for key, fixed in preset.fixed.items():
        if given.setdefault(key, fixed) != fixed:
            raise InputError(f"method {method} fixes {key}, so it cannot be {given[key]!r}")
    settings: type[Method] = resolve(preset.settings)
    if "penalty" in given and "penalty" not in settings.model_fields:
        raise InputError(f"method {method} takes no penalty, so it is not defined for {given['penalty']}")
    return parse(settings, {"name": method, **given})


def load_methods(text: str) -> list[Method]:
    """Undo `methods_json`."""
    return [parse_method(values) for values in json.loads(text)]
