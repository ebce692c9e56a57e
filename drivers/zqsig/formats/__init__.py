"""The containers around keys and signatures. Nothing here knows a scheme."""
