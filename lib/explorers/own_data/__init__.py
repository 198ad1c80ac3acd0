"""The panels of lesson 16. Each follows the one above it, so a new file reaches them all.

Source → Selection → Regression, Components, Clustering → Checking, Saving
"""

from lib.explorers.own_data.checking import Checking
from lib.explorers.own_data.clustering import Clustering
from lib.explorers.own_data.components import Components
from lib.explorers.own_data.overview import three_questions
from lib.explorers.own_data.regression import Regression
from lib.explorers.own_data.saving import Saving
from lib.explorers.own_data.selection import Selection
from lib.explorers.own_data.source import Source

__all__ = [
    "Checking",
    "Clustering",
    "Components",
    "Regression",
    "Saving",
    "Selection",
    "Source",
    "three_questions",
]
