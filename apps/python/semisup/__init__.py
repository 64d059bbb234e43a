"""Semi-supervised classification, as scikit-learn estimators.

    model = semisup.Auto().fit(X, y)  # y holds -1, None or NaN where a row has no label
    model.transduction_               # a class for each row of X
    model.predict(new_rows)

There is one estimator for each method; `Classifier` describes what they share.
"""

# Before _core, which would load the system's C++ runtime. conda's SciPy needs its own, newer one.
import sklearn  # noqa: F401

from . import _core, _estimators
from ._classifier import Classifier, load
from ._comparison import Comparison, compare
from ._core import DataError, Error, OptionError
from ._estimators import *  # noqa: F403
from ._files import Files
from ._findings import Assessment, Explanation, Report
from ._folds import LabeledKFold
from ._rounds import read_sheets, suggest, write_sheet
from ._settings import Cache
from ._warnings import DataWarning

__version__ = _core.version()
__all__ = [
    "Assessment",
    "Cache",
    "Classifier",
    "Comparison",
    "DataError",
    "DataWarning",
    "Error",
    "Explanation",
    "Files",
    "LabeledKFold",
    "OptionError",
    "Report",
    "compare",
    "load",
    "read_sheets",
    "suggest",
    "write_sheet",
]
__all__ += _estimators.__all__

# Pickles record a class's module, and must not depend on the private ones.
for _name in __all__:
    globals()[_name].__module__ = __name__
