"""The server's environment variables. A malformed one stops the start, by name."""

import os
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from pydantic import AfterValidator, AnyHttpUrl, AnyUrl, Field, RedisDsn, UrlConstraints, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

_SET_TOGETHER = (
    ("cq_github_client_id", "cq_github_client_secret"),
    ("cq_google_client_id", "cq_google_client_secret"),
    ("cq_oidc_issuer", "cq_oidc_client_id", "cq_oidc_client_secret"),
)


def _networks(listed: str) -> str:
    return ",".join(str(ip_network(network.strip())) for network in listed.split(","))


def _origin_only(url: AnyHttpUrl) -> AnyHttpUrl:
    if url.path != "/" or url.query or url.fragment or url.username:
        raise ValueError("must be a scheme and a host alone, such as https://cq.example.com")
    return url


def _numbered_database(url: RedisDsn) -> RedisDsn:
    if not (url.path or "/0")[1:].isdecimal():
        raise ValueError("must end in a database number, such as redis://HOST:6379/0")
    return url


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_ignore_empty=True)

    # Looked up only if unset: a container's user may have no home.
    cq_data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("cq-server", appauthor=False))
    cq_base_url: Annotated[AnyHttpUrl, AfterValidator(_origin_only)] | None = None
    cq_secret_key: str | None = Field(None, min_length=32)
    cq_open_commons: bool = False
    cq_trusted_proxies: Annotated[str, AfterValidator(_networks)] = "127.0.0.1,::1"
    cq_signup: Literal["closed", "invited", "open"] = "invited"
    cq_create_organizations: Literal["operators", "anyone"] = "operators"
    cq_signin_days: int = Field(30, ge=1, le=365)
    cq_github_client_id: str = ""
    cq_github_client_secret: str = ""
    cq_github_url: AnyHttpUrl | None = None
    cq_google_client_id: str = ""
    cq_google_client_secret: str = ""
    cq_oidc_issuer: AnyHttpUrl | None = None
    cq_oidc_client_id: str = ""
    cq_oidc_client_secret: str = ""
    cq_oidc_name: str = "your company"
    cq_oidc_scopes: str = "openid email profile"
    cq_oidc_groups_claim: str = "groups"
    cq_review_webhook_url: AnyHttpUrl | None = None
    cq_smtp_url: Annotated[AnyUrl, UrlConstraints(allowed_schemes=["smtp", "smtps"], host_required=True)] | None = None
    cq_email_from: str = "cq@localhost"
    cq_log_level: Literal["info", "warning", "error"] = "warning"
    cq_metrics_token: Annotated[str, Field(min_length=16)] | None = None
    database_url: str | None = Field(None, pattern=r"^postgres(ql)?://")
    redis_url: Annotated[RedisDsn, AfterValidator(_numbered_database)] | None = None


def read_environment() -> Environment:
    try:
        env = Environment()
    except ValidationError as error:
        problems = (f"{str(problem['loc'][0]).upper()}: {problem['msg']}" for problem in error.errors())
        raise SystemExit(os.linesep.join(f"Error: {problem}" for problem in problems)) from None
    for names in _SET_TOGETHER:
        missing = [name.upper() for name in names if not getattr(env, name)]
        if 0 < len(missing) < len(names):
            raise SystemExit(f"Error: {missing[0]}: is missing; set all of {', '.join(names).upper()}, or none")
    return env
