"""The key objects, and reading them from files."""
