"""GitHub and Google, through django-allauth."""

import logging
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from django.http import HttpRequest, HttpResponse

from accounts.identities import Claims
from accounts.providers import ProviderError

logger = logging.getLogger(__name__)


class _Verified(HttpResponse):
    """Carries the claims out of allauth's view, before it makes or links an account."""

    claims: Claims


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        account, endpoints = sociallogin.account, sociallogin.provider.oauth2_adapter_class
        addresses = sorted(sociallogin.email_addresses, key=lambda address: not address.primary)
        verified = [address.email for address in addresses if address.verified]
        response = _Verified()
        if account.provider == "github":
            response.claims = Claims(endpoints.web_url, account.uid, account.extra_data["login"], verified)
        else:
            # A private Google account keeps a work address verified after its holder has left.
            managed = verified if account.extra_data.get("hd") else []
            response.claims = Claims(endpoints.id_token_issuer, account.uid, sociallogin.user.email, managed)
        raise ImmediateHttpResponse(response)

    def on_authentication_error(self, request: HttpRequest, provider: Any, **details: Any) -> None:
        if failure := details["exception"]:
            logger.warning("Signing in with %s failed: %s", provider.id, type(failure).__name__)
        raise ProviderError


def redirect(request: HttpRequest, name: str) -> HttpResponse:
    response: HttpResponse = get_adapter().get_provider(request, name).redirect(request, "login")
    return response


def claims(request: HttpRequest, name: str) -> Claims:
    endpoints = get_adapter().get_provider(request, name).oauth2_adapter_class
    response = OAuth2CallbackView.adapter_view(endpoints)(request)
    if not isinstance(response, _Verified):
        raise ProviderError
    return response.claims
