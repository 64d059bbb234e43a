"""Arrays and sparse matrices as the library's features."""

from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils import check_array


@runtime_checkable
class ArrowTable(Protocol):
    """A table of polars, pyarrow or any other library with the Arrow stream interface."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


Matrix: TypeAlias = ArrayLike | pd.DataFrame | ArrowTable | sparse.sparray | sparse.spmatrix
Features: TypeAlias = NDArray[np.floating] | sparse.csr_array


def as_features(X: Matrix) -> Features:
    """Dense floats in C order are not copied, and keep their precision."""
    if isinstance(X, np.ma.MaskedArray):
        X = np.ma.filled(X.astype(np.float64), np.nan)
    dtype = np.float64 if sparse.issparse(X) else [np.float64, np.float32, np.float16]
    checked: Features = check_array(
        X, accept_sparse="csr", dtype=dtype, order="C", ensure_all_finite="allow-nan"
    )
    if isinstance(checked, np.ndarray):
        return np.require(checked, requirements="A")
    matrix = sparse.csr_array(checked, copy=not checked.has_canonical_format)
    matrix.sum_duplicates()
    return matrix
