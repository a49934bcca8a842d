"""From evidence to labels."""
