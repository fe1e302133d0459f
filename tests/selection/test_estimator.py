import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator
from sksurv.linear_model import CoxPHSurvivalAnalysis

import survsieve
from penalty_examples import FAMILIES, planted
from survsieve import Selector


# The checks use ten samples in two classes, too few to resample as a binary outcome.
@pytest.mark.parametrize(
    "selector", [Selector(), Selector("stability", family="gaussian"), Selector("ebic")], ids=repr
)
@pytest.mark.filterwarnings("ignore:No features were selected")
def test_scikit_learn_checks(selector):
    check_estimator(selector, on_skip=None)
    check_dataframe_column_names_consistency("Selector", selector)


@pytest.mark.parametrize("family", FAMILIES)
def test_it_selects_what_select_does(family):
    X, y = planted(family)
    selector = Selector("cv", penalty="enet", settings={"folds": 5}, seed=3).fit(X, y, adjust=X[:, 5:6] ** 2)
    expected = survsieve.select(
        X, y, "cv", family=family, penalty="enet", folds=5, seed=3, adjust=X[:, 5:6] ** 2
    )
    assert selector.family_ == family
    np.testing.assert_array_equal(selector.transform(X), X[:, expected.selected])


def test_a_searched_pipeline_before_a_cox_model():
    X, y = planted("cox", n=150)
    frame = pd.DataFrame(X).add_prefix("gene")
    pipeline = make_pipeline(Selector(), CoxPHSurvivalAnalysis()).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"selector__fdr": [0.1, 0.2]}, cv=2, error_score="raise").fit(frame, y)
    assert search.best_score_ > 0.8
    assert {"gene0", "gene1"} <= set(search.best_estimator_[-1].feature_names_in_)
    assert "gene0" in search.best_estimator_[0].selection_.table["feature"].tolist()


def test_a_key_of_another_method_is_refused():
    with pytest.raises(survsieve.InputError, match="fdr: unknown key"):
        Selector("cv", fdr=0.1).fit(*planted("cox"))
