"""Everything that an audit measures, in one pass over the draws."""

from .measuring import Measured as Measurements

__all__ = ["Measurements"]
