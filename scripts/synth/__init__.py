"""Area and logic delay of the overlays, from Yosys. docs/verification.md gives the method."""
