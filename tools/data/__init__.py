"""Recipes for the files in ``book/data``."""

from pathlib import Path

DATA = Path(__file__).parents[2] / "book" / "data"
