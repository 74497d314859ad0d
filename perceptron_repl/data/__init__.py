"""Datasets: their kinds of feature, their rows of terms, and the ways to make or type one."""
