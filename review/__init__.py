"""The only way into a shared space, and out of it."""
