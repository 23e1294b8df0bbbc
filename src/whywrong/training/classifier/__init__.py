"""`whywrong train classifier`: a linear model, encoders distilled in two stages, and a ranker for new questions."""
