"""A user's own account: what crosses the apps."""
