import runpy
from pathlib import Path


def test_the_command_reference_is_current():
    writer = runpy.run_path(str(Path(__file__).with_name("commands.py")))
    assert writer["PAGE"].read_text("utf-8") == writer["reference"](), "Run: python tests/docs/commands.py"
