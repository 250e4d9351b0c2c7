from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("cq_site.api.urls")),
    path("api/", include("cq_site.api.openapi.urls")),
    path("admin/", admin.site.urls),
    path("", include("accounts.urls")),
    path("", include("review.urls")),
    path("", include("cq_site.downloads.urls")),
    path("", include("cq_site.pages.urls")),
]
handler400 = "cq_site.error_pages.bad_request"
handler404 = "cq_site.error_pages.not_found"
handler500 = "cq_site.error_pages.server_error"
