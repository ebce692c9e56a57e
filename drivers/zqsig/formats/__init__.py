"""The containers around keys and signatures. `contents.read` says what a file holds."""
