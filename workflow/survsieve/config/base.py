"""What all config models share."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from survsieve.data.outcomes.families import FAMILIES
from survsieve.data.outcomes.survival import TIES
from survsieve.errors import InputError

TRUTH_VALUE = "YAML reads yes, no, on and off as true or false; put them in quotes"

if TYPE_CHECKING:
    Family = str
    Ties = str
else:
    Family, Ties = Literal[*FAMILIES], Literal[*TIES]


def _usable_in_a_path(name: str) -> str:
    plain = (
        name.isascii() and name[:1].isalnum() and all(letter.isalnum() or letter in "_-." for letter in name)
    )
    if not plain or len(name) > 80:
        raise ValueError(f"{name!r} names a file, so it takes up to 80 letters, digits, '_', '-' and '.'")
    return name


Name = Annotated[str, AfterValidator(_usable_in_a_path)]


def listed(value: Any) -> Any:
    """One value stands for a list of one, and a key left blank for an empty list."""
    values = value if isinstance(value, list | tuple) else [] if value is None else [value]
    if any(isinstance(one, bool) for one in values):
        raise ValueError(TRUTH_VALUE)
    return values


Texts = Annotated[tuple[str, ...], BeforeValidator(listed)]


class Settings(BaseModel):
    """Frozen, and strict about unknown keys."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _yes_is_not_a_number(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, bool) and "bool" not in str(cls.model_fields[str(info.field_name)].annotation):
            raise ValueError(TRUTH_VALUE)
        return value

    def as_json(self, *fields: str) -> str:
        """Key-sorted JSON of some fields, or all: the form in which rules receive and compare settings."""
        values = self.model_dump(mode="json", include=set(fields) or None, serialize_as_any=True)
        return json.dumps(values, sort_keys=True)


Model = TypeVar("Model", bound=BaseModel)


def parse(model: type[Model], values: Any) -> Model:
    """Validate, turning pydantic's report into a line per fault."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise InputError("\n".join(_describe(fault) for fault in error.errors())) from None


def _describe(fault: Any) -> str:
    where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"]).lstrip(".")
    what = {"extra_forbidden": "unknown key", "missing": "this key is required"}.get(fault["type"])
    if what is None:
        own = fault["type"] == "value_error"
        what = str(fault["ctx"]["error"]) if own else f"{fault['msg']}, not {fault['input']!r}"
    return f"{where}: {what}" if where else what


def require_unique(names: Iterable[str], what: str) -> None:
    """Letter case does not tell files apart on every system."""
    seen = set()
    for name in names:
        if name.lower() in seen:
            raise ValueError(f"two {what} are named {name!r}")
        seen.add(name.lower())
