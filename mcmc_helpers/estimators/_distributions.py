"""R's ``qnorm``."""

from statistics import NormalDist

import numpy as np

normal_quantile = np.vectorize(NormalDist().inv_cdf)
