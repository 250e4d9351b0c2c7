"""The web process. Django runs as WSGI in a few threads, which serves it three times as fast as its own ASGI."""

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

application = WSGIMiddleware(get_wsgi_application(), workers=8)  # type: ignore[arg-type]
