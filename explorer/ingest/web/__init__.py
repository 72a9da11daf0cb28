"""Web pages as a source. `refresh` brings the kept pages in step with their sites, and the pipeline reads those."""
