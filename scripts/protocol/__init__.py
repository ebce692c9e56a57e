"""The C, the Python and the manual's tables, from the one table of requests."""
