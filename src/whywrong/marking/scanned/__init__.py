"""Work on paper: the reading is checked before the student is blamed."""

from whywrong.marking.scanned.stages import finished, vouched

__all__ = ["finished", "vouched"]
