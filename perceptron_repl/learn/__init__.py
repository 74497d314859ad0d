"""The algorithm. Start with `rule`."""
