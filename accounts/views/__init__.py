"""The pages and routes for signing in, keys and organizations."""
