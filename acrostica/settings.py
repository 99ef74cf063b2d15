"""Django's settings. What differs between installations comes from the environment."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url

from acrostica import __version__
from acrostica.errors import Refusal
from acrostica.home import data_folder
from acrostica.private import stored_secret

PACKAGE = Path(__file__).parent
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")

DEBUG = os.environ.get("ACROSTICA_DEBUG") == "1"
SECRET_KEY = os.environ.get("ACROSTICA_SECRET_KEY") or stored_secret(data_folder() / "secret-key")
if len(SECRET_KEY) < 50:
    raise Refusal("ACROSTICA_SECRET_KEY must be a random string of at least 50 characters.")

# The public address of a hosted site. Without one, only loopback names are answered.
SITE_URL = os.environ.get("ACROSTICA_URL", "").rstrip("/")
ALLOWED_HOSTS = [*LOOPBACK]
if SITE_URL:
    _site = urlsplit(SITE_URL)
    if _site.scheme not in ("http", "https") or not _site.hostname or _site.path:
        raise Refusal("ACROSTICA_URL must look like https://acrostica.example.edu, with no path.")
    ALLOWED_HOSTS.append(_site.hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
BEHIND_PROXY = SITE_URL.startswith("https:")
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^health/$", r"^metrics/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Cookies ignore ports, so Django's usual names would clash with other sites on this machine.
SESSION_COOKIE_NAME = "__Host-acrostica" if BEHIND_PROXY else "acrostica"

try:
    # Without DATABASE_URL, a command fills in the embedded server's address once that runs.
    _database = dj_database_url.parse(
        os.environ.get("DATABASE_URL") or "postgres:///acrostica",
        conn_max_age=None,
        conn_health_checks=True,
    )
except ValueError:
    _database = {}
if _database.get("ENGINE") != "django.db.backends.postgresql" or not _database.get("NAME"):
    raise Refusal("DATABASE_URL must look like postgres://user:password@host:5432/name.")
# Left to TCP, each end would wait two hours for a machine that has gone, and hold its locks.
_database["OPTIONS"] = {
    "connect_timeout": 10,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "options": "-c tcp_keepalives_idle=15 -c tcp_keepalives_interval=5 -c tcp_user_timeout=45s",
    **_database.get("OPTIONS", {}),
}
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "acrostica",
    "acrostica.accounts",
    "corpora.app",
    "detection.app",
    "annotation.app",
    "generation.app",
    "workbench",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "procrastinate.contrib.django",
    "rest_framework",
]
MIDDLEWARE = [
    "acrostica.middleware.log_requests",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "acrostica.middleware.keep_private",
    "django.middleware.http.ConditionalGetMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "acrostica.accounts.expiry.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "acrostica.middleware.RefusalMiddleware",
    "detection.app.middleware.build_no_models",
]
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "acrostica.uploads.NamelessFileHandler",
]
LARGEST_REQUEST = 2 * 2**30
USER_QUOTA = float(os.environ.get("ACROSTICA_QUOTA_GB") or 10) * 2**30  # the owner has none
ROOT_URLCONF = "acrostica.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the checkout's top-level templates inside this package.
        "DIRS": [
            PACKAGE / "templates"
            if (PACKAGE / "templates").is_dir()
            else PACKAGE.parent / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # served from the packages, so nothing is collected
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_I18N = False

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "accounts:sign_in"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = LOGIN_URL
CSRF_FAILURE_VIEW = "acrostica.pages.stale_form"
_VALIDATION = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATION}.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": f"{_VALIDATION}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATION}.UserAttributeSimilarityValidator"},
]

# Without a mail server, the owner hands out links for resetting passwords.
SENDS_EMAIL = bool(os.environ.get("ACROSTICA_EMAIL_URL"))
if SENDS_EMAIL:
    _mail = urlsplit(os.environ["ACROSTICA_EMAIL_URL"])
    if _mail.scheme not in ("smtp", "smtps") or not _mail.hostname or not SITE_URL:
        raise Refusal(
            "ACROSTICA_EMAIL_URL must look like smtp://user:password@host:587, "
            "and needs ACROSTICA_URL."
        )
    EMAIL_HOST, EMAIL_USE_SSL = _mail.hostname, _mail.scheme == "smtps"
    EMAIL_USE_TLS = not EMAIL_USE_SSL and EMAIL_HOST not in LOOPBACK
    EMAIL_PORT = _mail.port or (465 if EMAIL_USE_SSL else 587)
    EMAIL_HOST_USER = unquote(_mail.username or "")
    EMAIL_HOST_PASSWORD = unquote(_mail.password or "")
    EMAIL_TIMEOUT = 20
    DEFAULT_FROM_EMAIL = os.environ.get("ACROSTICA_EMAIL_FROM") or f"acrostica@{_site.hostname}"

REST_FRAMEWORK: dict[str, Any] = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "acrostica.accounts.tokens.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "acrostica.api.parsing.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "acrostica.api.paging.CursorPagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["acrostica.api.throttling.Throttle"],
    "EXCEPTION_HANDLER": "acrostica.api.errors.handle_exception",
    "NUM_PROXIES": int(BEHIND_PROXY),
    "PAGE_SIZE": 50,
    "URL_FORMAT_OVERRIDE": None,  # leaves ?format= to the exports
}
REQUESTS_A_MINUTE = 30_000  # for each user or stranger's address, in each web process
SPECTACULAR_SETTINGS = {
    "TITLE": "Acrostica",
    "DESCRIPTION": "Corpora, ranked acrostics, verdicts and dataset releases.",
    "VERSION": __version__,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "PickingEnum": "annotation.app.models.campaigns.Method",
        "LineKindEnum": "corpora.app.api.serializers.KIND_NAMES",
        "MethodEnum": "detection.options.METHODS",
        "CountablePatternEnum": "detection.studies.criteria.COUNTABLE",
    },
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "acrostica.api.schema.add_errors",
    ],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

# A campaign draws on the ranking as its curator has filtered it, by her stars and claims too.
RANKING_FILTER = "workbench.filters.RankingFilter"

PROCRASTINATE_AUTODISCOVER_MODULE_NAME = "jobs"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "acrostica.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "acrostica": {"level": "INFO" if SITE_URL else "WARNING"},
    },
}
