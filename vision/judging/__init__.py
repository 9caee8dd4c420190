"""From readings of faces to the likeliest cube. Every cost here is a negative log probability, in nats."""
