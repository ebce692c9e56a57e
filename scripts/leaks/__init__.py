"""The constant-time check on the Arm cores. docs/constant-time.md gives the method."""
