"""Which sentences go together, and how they become tensors."""
