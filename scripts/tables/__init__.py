"""The C library's tables, from their definitions: a module for each ring and hash."""
