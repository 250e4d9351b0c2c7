"""The web process: its socket, its limits, and the threads that run Django."""
