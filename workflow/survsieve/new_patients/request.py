"""What the user asked for."""

from dataclasses import dataclass
from pathlib import Path

from survsieve.errors import InputError


@dataclass(frozen=True)
class Request:
    """The command's arguments, which `cli` describes."""

    model: str
    expression: str
    clinical: list[str]
    output: str | None
    horizons: list[float] | None
    rescale: bool
    sample: str | None
    id_column: str | None
    sheet: str | None
    missing: list[str]
    vectors: str | None
    cdf: str | None

    @property
    def arrays_folder(self) -> Path:
        """Where the workflow keeps a cohort's chip layout and vectors, if the model is still in its place."""
        return Path(self.model).resolve().parent.parent / "arrays"

    def check_paths(self) -> None:
        named = (self.model, self.expression, *self.clinical, self.vectors, self.cdf)
        inputs = [Path(file) for file in named if file is not None]
        if absent := [file for file in inputs if not file.exists()]:
            raise InputError(f"{absent[0]} does not exist")
        if self.output is None:
            return
        output = Path(self.output)
        if not output.parent.is_dir():
            raise InputError(f"--output: there is no folder {output.parent}")
        if output.suffix.lower() in (".xlsx", ".xls", ".gz", ".json", ".parquet"):
            raise InputError(f"--output: the risks are plain text, so name a .tsv or .csv file, not {output}")
        if not output.exists():
            return
        if not output.is_file():
            raise InputError(f"--output: {output} is not a file; without --output, the risks are printed")
        for file in (*inputs, self.arrays_folder):
            if file.exists() and any(
                own.exists() and own.samefile(output) for own in (file, *file.rglob("*"))
            ):
                raise InputError(f"--output: {output} is among the inputs; choose another name")
