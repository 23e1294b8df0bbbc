"""Running a model: a text embedder, a language model. Each is heavy, so import its own module, on need."""
