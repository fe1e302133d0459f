"""The keys, the guarantee and the citation."""

from typing import Literal

from pydantic import Field

from survsieve.config.methods import NO_GUARANTEE, FitSettings, Method
from survsieve.data import Dataset


class BudgetFit(FitSettings):
    kind = "budget"
    fitter = "survsieve.selection.budget.fit:fit"
    penalty: Literal["enet", "alasso"] = Field("enet", description="fixed by the method's name")
    budget: float = Field(2.5, gt=0, description="the value of the penalty, on the scale of R's msgps")
    max_size: int = Field(300, ge=1, description="the path ends at this many features, budget spent or not")

    def uses_seed(self, data: Dataset) -> bool:
        return False


class Budget(Method, BudgetFit):
    chooser = "survsieve.selection.ranked_list:choose"
    phrase = "least squares at a fixed budget"
    fit_type = BudgetFit
    families = ("gaussian", "binomial")

    @property
    def guarantee(self) -> str:
        return NO_GUARANTEE + "nothing is tuned, and the length of the list depends on the units of the data."
