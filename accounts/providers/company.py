"""A company's own OpenID Connect provider, through mozilla-django-oidc."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests
from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from jwt import PyJWTError
from mozilla_django_oidc.auth import OIDCAuthenticationBackend
from mozilla_django_oidc.utils import import_from_settings
from mozilla_django_oidc.views import OIDCAuthenticationRequestView

from accounts.identities import Claims
from accounts.providers import ProviderError

logger = logging.getLogger(__name__)


def redirect(request: HttpRequest, name: str) -> HttpResponse:
    with _provider_failures():
        response: HttpResponse = _Request().get(request)
    return response


def claims(request: HttpRequest, name: str) -> Claims:
    started = request.session.pop("oidc_states", {}).get(request.GET.get("state"))
    if started:
        with _provider_failures():
            found = _Backend().authenticate(request, nonce=started["nonce"], code_verifier=started["code_verifier"])
        if isinstance(found, Claims):
            return found
    raise ProviderError


def _setting(name: str, *default: object) -> Any:
    """The library's settings, with the provider's own taken from its discovery document."""
    discovered = cache.get_or_set(f"discovery:{settings.OIDC_ISSUER}", _discover, 3600) or {}
    return discovered[name] if name in discovered else import_from_settings(name, *default)


def _discover() -> dict[str, object]:
    reply = requests.get(f"{settings.OIDC_ISSUER}/.well-known/openid-configuration", timeout=settings.OIDC_TIMEOUT)
    reply.raise_for_status()
    document = reply.json()
    algorithms = document["id_token_signing_alg_values_supported"]
    return {
        "OIDC_OP_AUTHORIZATION_ENDPOINT": document["authorization_endpoint"],
        "OIDC_OP_TOKEN_ENDPOINT": document["token_endpoint"],
        "OIDC_OP_USER_ENDPOINT": document["userinfo_endpoint"],
        "OIDC_OP_JWKS_ENDPOINT": document["jwks_uri"],
        "OIDC_RP_SIGN_ALGO": "RS256" if "RS256" in algorithms else "ES256",
        "OIDC_TOKEN_USE_BASIC_AUTH": "client_secret_basic"
        in document.get("token_endpoint_auth_methods_supported", ["client_secret_basic"]),
    }


class _Request(OIDCAuthenticationRequestView):  # type: ignore[misc]
    get_settings = staticmethod(_setting)


class _Backend(OIDCAuthenticationBackend):  # type: ignore[misc]
    get_settings = staticmethod(_setting)

    def get_or_create_user(self, access_token: str, id_token: str, payload: dict[str, Any]) -> Claims:
        """The library checks neither issuer nor audience, and would find the account by its email address."""
        if payload["iss"].rstrip("/") != settings.OIDC_ISSUER:
            raise SuspiciousOperation("the ID token's issuer is not CQ_OIDC_ISSUER")
        if settings.OIDC_RP_CLIENT_ID not in _listed(payload["aud"]):
            raise SuspiciousOperation("the ID token is for another client")
        profile = self.get_userinfo(access_token, id_token, payload)
        if not payload["sub"] or profile["sub"] != payload["sub"]:
            raise SuspiciousOperation("the ID token and the profile name different subjects")
        said = payload | profile
        verified = [
            source["email"]
            for source in (profile, payload)
            if source.get("email") and source.get("email_verified") in (True, "true")
        ]
        name = said.get("preferred_username") or said.get("email") or ""
        groups = _listed(said.get(settings.OIDC_GROUPS_CLAIM) or [])
        return Claims(settings.OIDC_ISSUER, str(payload["sub"]), name, verified, groups)


def _listed(claim: object) -> list[str]:
    return [str(item) for item in (claim if isinstance(claim, list) else [claim])]


@contextmanager
def _provider_failures() -> Iterator[None]:
    try:
        yield
    except (requests.RequestException, PyJWTError, SuspiciousOperation, KeyError) as error:
        logger.warning("Signing in at %s failed: %.300r", settings.OIDC_ISSUER, error)
        raise ProviderError from None
