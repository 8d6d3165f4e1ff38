"""What a notebook shows while it has a kernel."""
