"""Name registers: the rows of sources, by what their columns hold."""
