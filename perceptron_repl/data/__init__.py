"""Datasets, and the ways to get one: files, generators and typing."""
