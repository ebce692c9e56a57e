"""A meter for each platform: what its device can say of a call's cost."""
