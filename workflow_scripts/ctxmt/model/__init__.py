"""One Transformer, and the architectures that give it context."""
