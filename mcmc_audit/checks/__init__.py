"""From a fit to its measurements, and from those to findings, which are data."""
