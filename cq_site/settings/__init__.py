"""One set of settings for both ways to run: embedded by default, PostgreSQL and Redis where their URLs are set."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from cq_client.core.protocol import MAX_REQUEST_BYTES
from cq_site.monitoring import logs
from cq_site.settings import database, datafolder
from cq_site.settings.environment import read_environment

env = read_environment()
PACKAGE = Path(__file__).resolve().parents[1]

DATA_DIR = datafolder.create(env.cq_data_dir)
SECRET_KEY = env.cq_secret_key or datafolder.secret_key(DATA_DIR)
BASE_URL = str(env.cq_base_url or datafolder.last_address(DATA_DIR)).rstrip("/")
OPEN_COMMONS = env.cq_open_commons

DEBUG = False
ALLOWED_HOSTS = [urlsplit(BASE_URL).hostname, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [BASE_URL]
TRUSTED_PROXIES = env.cq_trusted_proxies
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BASE_URL.startswith("https:")
SECURE_HSTS_SECONDS = 365 * 86_400 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "cq_session", "cq_csrf"  # other apps on localhost share the cookie jar
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_REQUEST_BYTES
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

INSTALLED_APPS = [
    "sandbox",
    "cq_site",
    "review",
    "knowledge",
    "accounts",
    "review.admin.config.ReviewAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth.account",
    "allauth.socialaccount",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.common.CommonMiddleware",
    "cq_site.api.middleware.answer_api_here",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "csp.middleware.CSPMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "cq_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package; a clone has them at its top.
        "DIRS": [PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # served from the installed packages, so there is nothing to collect
USE_I18N = False
TIME_ZONE = "UTC"

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "signin"
SIGNUP = env.cq_signup
CREATE_ORGANIZATIONS = env.cq_create_organizations
SIGNIN_DAYS = env.cq_signin_days

SOCIALACCOUNT_ADAPTER = "accounts.providers.social.Adapter"
SOCIALACCOUNT_QUERY_EMAIL = True
SOCIALACCOUNT_PROVIDERS: dict[str, dict[str, Any]] = {
    name: {"APP": {"client_id": client_id, "secret": secret}, "OAUTH_PKCE_ENABLED": True} | options
    for name, client_id, secret, options in [
        (
            "github",
            env.cq_github_client_id,
            env.cq_github_client_secret,
            {"GITHUB_URL": str(env.cq_github_url)} if env.cq_github_url else {},
        ),
        ("google", env.cq_google_client_id, env.cq_google_client_secret, {}),
    ]
    if client_id
}
INSTALLED_APPS += [f"allauth.socialaccount.providers.{name}" for name in SOCIALACCOUNT_PROVIDERS]

OIDC_ISSUER = str(env.cq_oidc_issuer or "").rstrip("/")
OIDC_NAME = env.cq_oidc_name
OIDC_GROUPS_CLAIM = env.cq_oidc_groups_claim
OIDC_RP_CLIENT_ID = env.cq_oidc_client_id
OIDC_RP_CLIENT_SECRET = env.cq_oidc_client_secret
OIDC_RP_SCOPES = env.cq_oidc_scopes
OIDC_AUTHENTICATION_CALLBACK_URL = "oidc_callback"
OIDC_USE_PKCE = True
OIDC_TIMEOUT = 10

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {"default": database.configuration(env.database_url, DATA_DIR)}

REDIS_URL = str(env.redis_url or "")
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    # A request rings the broker, so a dead one must fail fast.
    {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 2} if REDIS_URL else {"polling_interval": 0.1}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_BEAT_SCHEDULER = "celery.beat.Scheduler"  # the jobs can run twice, so there is no state to keep in a file
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "review.tasks.sweep", "schedule": 5, "options": {"expires": 5}},
    "notify": {"task": "review.tasks.notify", "schedule": 300},
    "tidy": {"task": "review.tasks.tidy", "schedule": 3600},
}

REVIEW_WEBHOOK_URL = str(env.cq_review_webhook_url or "")
SMTP_URL = str(env.cq_smtp_url or "")
DEFAULT_FROM_EMAIL = env.cq_email_from

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["cq_site.api.access.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["cq_site.api.access.MayRead"],
    "DEFAULT_PARSER_CLASSES": ["cq_site.api.formats.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["cq_site.api.formats.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "cq_site.api.formats.AlwaysJson",
    "EXCEPTION_HANDLER": "cq_site.api.refusals.refusal",
    "UNAUTHENTICATED_USER": None,
}

LOGGING = logs.configuration(env.cq_log_level)
METRICS_TOKEN = env.cq_metrics_token
