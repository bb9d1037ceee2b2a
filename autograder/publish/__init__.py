"""From `chapters/` to the site, the notebooks, the nbgrader course and the Gradescope zips."""
