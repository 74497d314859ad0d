"""Plots: one scene, drawn as character cells or as SVG."""
