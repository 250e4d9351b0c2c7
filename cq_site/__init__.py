"""The site: API, pages, settings and processes."""

import os

os.environ["DJANGO_SETTINGS_MODULE"] = "cq_site.settings"  # a developer's shell may name their own project's
