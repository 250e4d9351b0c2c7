from django.urls import path

from cq_site.account_pages import api, views

urlpatterns = [
    path("account/", views.account, name="account"),
    path("account/export/", views.export, name="export-account"),
    path("account/delete/", views.delete, name="delete-account"),
    path("api/v1/signing-keys", api.OwnSigningKeys.as_view()),
    path("api/v1/signing-keys/<slug:fingerprint>", api.OneSigningKey.as_view()),
]
