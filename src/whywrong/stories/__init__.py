"""Word problems: the graph of quantities in a solution and in a working, and where the two part."""

from whywrong.stories.parting import Parting, find_parting

__all__ = ["Parting", "find_parting"]
