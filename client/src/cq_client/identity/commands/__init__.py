"""`cq login`, `logout`, `sign` and `verify`."""
