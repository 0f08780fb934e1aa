"""`status`, `keep` and `load`: what there is of a project's results. None of them trains."""
