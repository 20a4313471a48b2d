"""What happens unasked: the tick, the heartbeat, delivery and the daemon."""
