"""Downloads need no sign-in: they are how a machine comes to sign in."""

from importlib.resources import files

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from cq_site.downloads.wheel import WHEEL_NAME, client_wheel


@require_safe
@never_cache
def installer(request: HttpRequest) -> HttpResponse:
    script = files("cq_site.downloads").joinpath("install.py").read_bytes()
    return HttpResponse(script, content_type="text/plain; charset=utf-8")


@require_safe
@never_cache
def current_client(request: HttpRequest) -> HttpResponse:
    return HttpResponseRedirect(WHEEL_NAME)


@require_safe
@never_cache
def wheel(request: HttpRequest) -> HttpResponse:
    return HttpResponse(client_wheel(), content_type="application/zip")


app_name = "downloads"
urlpatterns = [
    path("downloads/install.py", installer, name="installer"),
    path("downloads/client", current_client, name="client"),
    path(f"downloads/{WHEEL_NAME}", wheel, name="wheel"),
]
