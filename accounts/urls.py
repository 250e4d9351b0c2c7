from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts import views

urlpatterns = [
    path("signin/", views.signin, name="signin"),
    path("signin/link/<str:secret>/", views.signin_by_link, name="signin-link"),
    path("signout/", LogoutView.as_view(next_page="signin"), name="signout"),
]
