from django.contrib.auth.views import LogoutView
from django.urls import path

from accounts.views import device, keys, organizations, signin

urlpatterns = [
    path("signin/", signin.signin, name="signin"),
    path("signin/link/<str:secret>/", signin.by_link, name="signin-link"),
    path("signin/<slug:provider>/", signin.start, name="signin-provider"),
    # The providers' libraries look these names up.
    *(
        path(f"signin/{name}/callback/", signin.callback, {"provider": name}, name=f"{name}_callback")
        for name in ("github", "google", "oidc")
    ),
    path("signout/", LogoutView.as_view(next_page="signin"), name="signout"),
    path("oauth/device", device.authorize),
    path("oauth/token", device.token),
    path("oauth/revoke", device.revoke),
    path("device/", device.approval, name="device"),
    path("keys/", keys.keys, name="keys"),
    path("keys/<slug:public_id>/revoke/", keys.revoke_key, name="revoke-key"),
    path("keys/signing/<slug:fingerprint>/revoke/", keys.revoke_signing_key, name="revoke-signing-key"),
    path("invitations/<str:secret>/", organizations.invitation, name="invitation"),
    path("organizations/", organizations.overview, name="organizations"),
    path("organizations/<slug:slug>/", organizations.detail, name="organization"),
    path("organizations/<slug:slug>/leave/", organizations.leave, name="leave-organization"),
    path("organizations/<slug:slug>/members/<int:pk>/", organizations.change_member, name="change-member"),
    path("organizations/<slug:slug>/invitations/<int:pk>/", organizations.cancel_invitation, name="cancel-invitation"),
    path("organizations/<slug:slug>/admissions/<int:pk>/", organizations.remove_admission, name="remove-admission"),
]
