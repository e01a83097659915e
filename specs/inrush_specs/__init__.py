"""Bundled recipes, studies and the simulated example."""
