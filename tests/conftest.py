import os
from pathlib import Path

import pytest

# The workers already fill the cores, and their kernels inherit this.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def reference():
    """The folder of outside results (NIST, R), which is not part of the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the outside reference values (../shared/reference) are absent")
    return folder
