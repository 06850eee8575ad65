"""One trainer for every architecture and stage."""
