"""From a study file to runs, parents and paths."""
