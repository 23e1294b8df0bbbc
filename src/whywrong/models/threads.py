"""How many threads a model may use."""

import os

ONE_THREAD = {"OMP_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
"""The environment of a worker that has one core. It must be set before NumPy or PyTorch is imported."""


def thread_limit() -> int | None:
    """`OMP_NUM_THREADS`, which PyTorch and NumPy obey by themselves, and ONNX Runtime does not."""
    wanted = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return (int(wanted) or None) if wanted.isdecimal() else None
