"""Removes each check of each verifier in turn, and requires a test to fail."""
