"""Devices carry requests, and know no scheme."""
