"""`derivations`: open the course in JupyterLab."""

import os
from pathlib import Path
from urllib.parse import quote


def main(lesson: Path, flags: list[str]) -> int:
    from jupyterlab.labapp import LabApp

    os.chdir(lesson.parent)
    # Jupyter's own defaults stand: loopback only, with a token.
    LabApp.launch_instance(
        ["--allow-root", f"--LabApp.default_url=/lab/tree/{quote(lesson.name)}", *flags]
    )
    return 0
