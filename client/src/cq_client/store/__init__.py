"""The client's SQLite file: own units, the cache of each server, and the outbox."""
