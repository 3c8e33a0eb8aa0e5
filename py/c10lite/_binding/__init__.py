"""Calling the C library: loading it, owning its handles, and converting arguments."""
