"""From feature tables to the saved model, its scores and its predictions."""
