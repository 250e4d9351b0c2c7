"""The poisoning experiment, run against the real product."""
