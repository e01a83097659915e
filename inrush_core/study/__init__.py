"""Comparative studies: variants of recipes, run on the same folds and compared."""
