"""Everything is set by the environment; docs/operations.md lists the variables."""

from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import django_stubs_ext
import environ
from django.conf import global_settings

from reviewapp.datafolder import prepared_data_folder, stored_secret
from reviewapp.environment import variable

django_stubs_ext.monkeypatch()
env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = prepared_data_folder()
_given_secret = variable("ANCHORWATCH_SECRET_KEY", r".{32,}", "the output of `openssl rand -hex 32`")
SECRET_KEY = _given_secret or stored_secret(DATA_DIR)
SECRET_KEY_IS_GIVEN = bool(_given_secret)
DEBUG = False

INSTALLED_APPS = [
    "anchors",
    "reviewapp",
    "reviewapp.accounts",
    "reviewapp.audit",
    "reviewapp.curation",
    "reviewapp.dashboards",
    "reviewapp.gateways",
    "reviewapp.freshness",
    "reviewapp.jobs",
    "reviewapp.judge",
    "reviewapp.lookups",
    "reviewapp.pipeline",
    "reviewapp.feedback",
    "reviewapp.policies",
    "reviewapp.quality",
    "reviewapp.review",
    "reviewapp.sso",
    "reviewapp.submissions",
    "reviewapp.sync",
    "reviewapp.webhooks",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "drf_spectacular",
    "simple_history",
]

MIDDLEWARE = [
    "reviewapp.middleware.ServiceMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "simple_history.middleware.HistoryRequestMiddleware",
]

ROOT_URLCONF = "reviewapp.urls"
WSGI_APPLICATION = "reviewapp.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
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

FORM_RENDERER = "reviewapp.pages.forms.Renderer"

# Storage

DATABASE_URL = variable("DATABASE_URL", r"(postgres|postgresql|sqlite)://.+", "postgres://USER:PASSWORD@HOST/NAME")
REDIS_URL = variable("REDIS_URL", r"(rediss?|redis\+socket)://.+", "redis://HOST:6379/0")

_database: dict[str, Any] = (
    env.db_url_config(DATABASE_URL)
    if DATABASE_URL
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "anchorwatch.sqlite3"}
)
_sqlite_options = {
    "transaction_mode": "IMMEDIATE",
    "timeout": 20,
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
}
# A server that vanishes without closing its connections is noticed within 15 seconds.
_postgres_options = {"connect_timeout": 3, "keepalives_idle": 5, "keepalives_interval": 2, "tcp_user_timeout": 10_000}
_postgres_options["prepare_threshold"] = 2  # It applies to reviewapp.statements alone.
_options = _sqlite_options if "sqlite" in _database["ENGINE"] else _postgres_options
_database["OPTIONS"] = _options | _database.get("OPTIONS", {})
DATABASES = {"default": _database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

RETENTION_DAYS = int(variable("ANCHORWATCH_RETENTION_DAYS", r"\d+", "90", default="0"))  # 0 keeps texts for good.

MEDIA_ROOT = DATA_DIR / "uploads"
_storage = variable("ANCHORWATCH_STORAGE", r"\w+(\.\w+)+(\?.*)?", "storages.backends.s3.S3Storage?bucket_name=NAME")
if _storage:
    _backend, _, _query = _storage.partition("?")
    STORAGES = global_settings.STORAGES | {"default": {"BACKEND": _backend, "OPTIONS": dict(parse_qsl(_query))}}
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # Files are served from the package, so an install has no collectstatic step.

# Addresses and browsers

PUBLIC_URL = variable("ANCHORWATCH_PUBLIC_URL", r"https?://[^/\s]+/?", "https://review.example.com").rstrip("/")
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("ANCHORWATCH_ALLOWED_HOSTS", default=[])]
if _public.hostname:
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
if _public.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^livez$"]

# Email

_mail = env.email_url_config(
    variable("ANCHORWATCH_EMAIL_URL", r"smtp(\+tls|\+ssl)?://.+", "smtp+tls://USER:PASSWORD@HOST:587") or "smtp://"
)
_smtp = {
    "host": _mail["EMAIL_HOST"],
    "port": _mail["EMAIL_PORT"],
    "username": _mail["EMAIL_HOST_USER"],
    "password": _mail["EMAIL_HOST_PASSWORD"],
    "use_tls": _mail.get("EMAIL_USE_TLS"),
    "use_ssl": _mail.get("EMAIL_USE_SSL"),
    "timeout": 20,
}
MAILERS = {"default": {"OPTIONS": _smtp}} if _smtp["host"] else {}  # With no host, no email is sent.
SILENCED_SYSTEM_CHECKS = ["mail.W001"]  # It warns of just that.
DEFAULT_FROM_EMAIL = env.str("ANCHORWATCH_EMAIL_FROM", f"anchorwatch@{_public.hostname or 'localhost'}")

# People

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["reviewapp.accounts.logins.LimitedBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
OIDC_ISSUER = env.str("ANCHORWATCH_OIDC_ISSUER", "").rstrip("/")  # With none, there is no single sign-on.
OIDC_CLIENT_ID = env.str("ANCHORWATCH_OIDC_CLIENT_ID") if OIDC_ISSUER else ""
OIDC_CLIENT_SECRET = env.str("ANCHORWATCH_OIDC_CLIENT_SECRET", "")
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "login"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
TIME_ZONE = variable("ANCHORWATCH_TIME_ZONE", r"UTC|[\w+-]+(/[\w+-]+)+", "Asia/Shanghai", default="UTC")
USE_TZ = True
SIMPLE_HISTORY_REVERT_DISABLED = True

# The API

KEY_RATE = int(variable("ANCHORWATCH_KEY_RATE", r"[1-9]\d*", "30000", default="30000"))  # Requests a minute.
BACKLOG = int(variable("ANCHORWATCH_BACKLOG", r"[1-9]\d*", "50000", default="50000"))  # Jobs that may wait.

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["reviewapp.api.access.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["reviewapp.api.access.HasRole"],
    "DEFAULT_THROTTLE_CLASSES": ["reviewapp.api.access.KeyRate"],
    "DEFAULT_PARSER_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "reviewapp.api.openapi.Schema",
    "EXCEPTION_HANDLER": "reviewapp.api.errors.handle",
    "NON_FIELD_ERRORS_KEY": "",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Anchorwatch",
    "DESCRIPTION": "Checks a chatbot's answers against its sources and the organisation's own knowledge.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
}

_log_level = variable("ANCHORWATCH_LOG_LEVEL", r"(?i)debug|info|warning|error", "info", default="warning")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "reviewapp.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": _log_level.upper()},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}},
}
