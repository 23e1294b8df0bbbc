"""Running a model: a text embedder, a language model. Each is heavy, so import its own module, on need."""

import os

# These libraries report on their use unless told not to, and each reads its variable as it is imported. By the time
# that ONNX Runtime's own switch can be called, it has stored an id for the computer and started its uploader.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# Asked for a model with only pickled weights, Transformers would have a bot convert it and open a pull request.
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
# Without it, a first download on Windows tells the user to run Python as an administrator.
os.environ.setdefault("HF_HUB_DISABLE_SYMLINKS_WARNING", "1")
