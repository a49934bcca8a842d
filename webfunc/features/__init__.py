"""Pure functions of a snapshot: what a page shows, with no browser, socket or clock."""
