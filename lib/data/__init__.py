"""Real data sets from installed packages, simulated ones, and the reader's own tables."""

from lib.data.real import MEASUREMENTS, digits, iris, penguins, wine

__all__ = ["MEASUREMENTS", "digits", "iris", "penguins", "wine"]
