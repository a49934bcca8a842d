"""Says what a website is for."""
