"""Area and logic delay of the overlays, from Yosys. docs/hls.md gives the method."""
