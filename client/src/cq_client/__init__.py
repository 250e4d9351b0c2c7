"""The cq client."""
