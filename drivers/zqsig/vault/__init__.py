"""A board's keys, features and lock, and the tokens that change them (docs/firmware.md)."""
