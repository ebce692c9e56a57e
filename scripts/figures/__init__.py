"""Measures the published figures, records them, and writes the manual's tables from the record."""
