"""One page: the only code that drives a browser or talks to websites."""
