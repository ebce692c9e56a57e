"""The virtual boards."""
