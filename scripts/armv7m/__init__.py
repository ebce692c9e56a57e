"""Generators of the Cortex-M3 and M4 assembly."""
