"""Questions about Production."""
