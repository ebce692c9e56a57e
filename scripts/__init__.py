"""Development tools. Run each from the root as `python -m scripts.<name>`."""
