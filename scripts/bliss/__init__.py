"""The tables of BLISS, and what their rounding costs in security."""
