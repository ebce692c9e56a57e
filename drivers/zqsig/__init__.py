"""Lattice signatures on the Zynq."""
