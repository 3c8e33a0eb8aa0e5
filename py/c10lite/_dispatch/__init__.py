"""The dispatcher from Python: operators, keys, modes and fallbacks."""
