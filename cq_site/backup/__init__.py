"""A backup of the whole database, which either kind of database can restore.

The file is gzipped JSON Lines: a header, then for each table a heading (an object) and its rows (arrays), then an end.
"""

FORMAT = 1
