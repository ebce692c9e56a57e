"""The Cortex-A9's assembly, and the tables of its NEON transforms."""
