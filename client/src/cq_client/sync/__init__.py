"""Exchange with servers: the outbox goes up, the feed comes down."""
