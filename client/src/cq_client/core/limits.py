"""Sizes of a unit, in code points or items. Those that upstream also has are the same."""

SUMMARY = 500
DETAIL = 8000
ACTION = 2000
PATTERN = 200
TAG = 64
TAGS = 16
CREATED_BY = 256
FLAG_DETAIL = 1000
EXTENSION_KEYS = 20
EXTENSIONS_JSON = 16_000
EXTENSIONS_DEPTH = 16
ERROR = 1000
ERRORS = 10
RAW_OUTPUT = 10_000_000
DEAD_END = 300
DEAD_ENDS = 10
REPOSITORY = 300
KEPT_WHOLE = 100_000  # of all the text of a unit from upstream that breaks the limits above
RESULTS = 50
DEFAULT_RESULTS = 5
