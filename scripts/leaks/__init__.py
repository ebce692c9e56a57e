"""The constant-time check on the Arm cores. docs/testing.md gives the method."""
