"""A static pip index of wheels that were delivered or pushed."""
