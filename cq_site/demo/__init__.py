"""The whole loop, played with the real client on scratch data."""
