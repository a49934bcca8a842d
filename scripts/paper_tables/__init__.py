"""The measurements behind docs/papers.md."""
