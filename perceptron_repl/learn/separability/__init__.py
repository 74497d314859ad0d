"""Whether any straight model gets every row right, with the margin or the proof."""
