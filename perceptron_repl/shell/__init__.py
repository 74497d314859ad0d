"""The program: reading lines, running them and showing the results."""
