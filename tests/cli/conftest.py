import os
import subprocess
import sys

import pytest


@pytest.fixture
def whywrong(tmp_path):
    """Run the command in a process of its own, in an empty folder."""

    def run(*arguments, stdout=subprocess.PIPE, **environment):
        return subprocess.run(
            [sys.executable, "-c", "from whywrong.cli import main; main()", *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"} | environment,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            check=False,
        )

    return run
