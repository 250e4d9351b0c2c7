"""Identity providers. Each has a module with `redirect(request, name)` and `claims(request, name)`.

The libraries only talk to the provider; `accounts.identities` decides whose account it is.
"""

from importlib import import_module
from types import ModuleType

from django.conf import settings

from cq_client.core.errors import CqError

_SOCIAL_LABELS = {"github": "GitHub", "google": "Google"}


class ProviderError(CqError):
    def __init__(self) -> None:
        super().__init__("The sign-in was cancelled, took too long, or failed at the provider. Try again.")


def labels() -> dict[str, str]:
    """The providers that are switched on."""
    company = {"oidc": settings.OIDC_NAME} if settings.OIDC_ISSUER else {}
    return company | {name: _SOCIAL_LABELS[name] for name in settings.SOCIALACCOUNT_PROVIDERS}


def module_of(name: str) -> ModuleType:
    """Imported on first use, which spares every command the libraries' start-up."""
    return import_module(f"{__name__}.{'company' if name == 'oidc' else 'social'}")
