"""Records as people and programs read them: tables, JSON Lines, CSV, xlsx and the debug report."""
