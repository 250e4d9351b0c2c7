"""The site: API, pages, settings and processes."""
