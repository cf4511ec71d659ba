"""What both the panel and the exports draw: the graphs of a run, and the inside of a hit."""
