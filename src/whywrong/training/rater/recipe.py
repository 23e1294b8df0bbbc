"""How a rater is trained. It needs no torch."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Recipe:
    base: str = "sentence-transformers/all-MiniLM-L6-v2"
    """Any Hugging Face encoder or causal model, by name or folder."""
    bridge: bool = True
    """Whether Bridge's lessons are trained on, including those inside MRBench."""
    epochs: float = 4
    """Passes over the dialogues."""
    rate: float = 1e-4
    """The learning rate at its peak."""
    lora_rank: int = 0
    """With a rank, only adapters train, which lets a large base fit in memory."""
    seed: int = 0
    """Fixes the order of the dialogues, and the decoys."""
