"""`watch`: a run played full screen, on data that clicks and keys can change."""
