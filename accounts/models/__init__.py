from accounts.models.credentials import ApiKey, DeviceRequest, SigningKey, SignInLink
from accounts.models.people import (
    REVIEWING_ROLES,
    Admission,
    Identity,
    Invitation,
    Membership,
    Organization,
    Role,
    User,
)
from accounts.models.rates import RateWindow

__all__ = [
    "REVIEWING_ROLES",
    "Admission",
    "ApiKey",
    "DeviceRequest",
    "Identity",
    "Invitation",
    "Membership",
    "Organization",
    "RateWindow",
    "Role",
    "SignInLink",
    "SigningKey",
    "User",
]
