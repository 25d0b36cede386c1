"""Links, references and clippings."""
