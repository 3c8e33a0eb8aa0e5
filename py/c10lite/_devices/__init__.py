"""Devices, with their streams and events."""
