"""The HTTP API: upstream's routes, and ours beside them."""
