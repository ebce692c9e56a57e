"""The host's side of the firmware's protocol (docs/protocol.md)."""
