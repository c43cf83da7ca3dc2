"""What an audit decides, as plain data for a report to word."""

from .verdict import Verdict as Findings

__all__ = ["Findings"]
