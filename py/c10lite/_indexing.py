"""Reading and writing with []."""
