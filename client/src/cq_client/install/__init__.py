"""Putting cq into coding agents, taking it out again, and checking on it."""
