"""Thread-local state, its guards, and the pools."""
