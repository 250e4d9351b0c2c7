from django.urls import path

from review.views import stolen_key

urlpatterns = [path("signing-keys/<slug:fingerprint>/stolen", stolen_key, name="stolen-key")]
