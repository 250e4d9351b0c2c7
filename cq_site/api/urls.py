from django.http import JsonResponse
from django.urls import path

from cq_site.api import knowledge, signing_keys, sync, units

urlpatterns = [
    path("knowledge", knowledge.Knowledge.as_view()),
    path("knowledge/search", knowledge.Search.as_view()),
    path("knowledge/stats", knowledge.Statistics.as_view()),
    path("knowledge/<str:unit_id>", units.OneUnit.as_view()),
    path("knowledge/<str:unit_id>/confirmations", knowledge.Confirmations.as_view()),
    path("knowledge/<str:unit_id>/flags", knowledge.Flags.as_view()),
    path("knowledge/<str:unit_id>/nominations", units.Nominations.as_view()),
    path("knowledge/<str:unit_id>/successor", units.Successor.as_view()),
    path("sync", sync.Sync.as_view()),
    path("signing-keys", signing_keys.OwnSigningKeys.as_view()),
    path("signing-keys/<slug:fingerprint>", signing_keys.OneSigningKey.as_view()),
    path("health", lambda request: JsonResponse({"status": "ok"})),
]
