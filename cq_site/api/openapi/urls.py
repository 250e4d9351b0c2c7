from django.urls import path

from cq_site.api.openapi import views

urlpatterns = [
    path("openapi.json", views.as_json, name="openapi"),
    path("docs", views.as_page, name="api-reference"),
]
