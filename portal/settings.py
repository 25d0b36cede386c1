import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

import django_stubs_ext
import environ
from django.utils.functional import lazy

from portal import environment
from portal.services import home, shared

django_stubs_ext.monkeypatch()

# The wheel carries templates and static files inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").exists() else _PACKAGE.parent

DEBUG = False
BASE_URL = environment.BASE_URL.get().rstrip("/")
SUB_PATH = urlsplit(BASE_URL).path
FORCE_SCRIPT_NAME = SUB_PATH or None
SECRET_KEY = environment.SECRET_KEY.get() or home.secret_key()
ALLOWED_HOSTS = [urlsplit(BASE_URL).hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = ["{0.scheme}://{0.netloc}".format(urlsplit(BASE_URL))]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BASE_URL.startswith("https:")
SECURE_SSL_HOST = urlsplit(BASE_URL).netloc
# HSTS binds a whole host for a year. Under a sub-path, that is for the host's owner to decide.
_HSTS = environment.HSTS.get() or ("off" if SUB_PATH else "subdomains")
SILENCED_SYSTEM_CHECKS = ["security.W004"] if SUB_PATH else []
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT and _HSTS != "off" else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _HSTS == "subdomains"
TRUSTED_PROXIES = int(environment.PROXIES.get())
RATE_LIMIT = 0 if environment.RATE_LIMIT.get() == "off" else float(environment.RATE_LIMIT.get())
UNLIMITED = environment.UNLIMITED.networks()
METRICS_TOKEN = environment.METRICS_TOKEN.get()
# Cookies ignore ports, so two homes on one machine need names of their own.
SESSION_COOKIE_NAME = f"session-{home.digest(BASE_URL.encode())}"
# Under a sub-path, browsers also send us the cookies of the site above, which may have the usual names.
_OURS = f"-{home.digest(BASE_URL.encode())}" if SUB_PATH else ""
CSRF_COOKIE_NAME = f"csrftoken{_OURS}"

INSTALLED_APPS = [
    "search",
    "indexer",
    "portal",
    "portal.answers",
    "portal.branding",
    "portal.downloads",
    "portal.notebook",
    "django_htmx",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "portal.proxies.SchemeMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "portal.middleware.PortalMiddleware",
    "portal.languages.choosing.LanguageMiddleware",
    "portal.operating.limits.RefusalMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "portal.accounts.tokens.TokenMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "portal.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "portal.templatetags.wording"],
            "context_processors": [
                "portal.branding.looks.in_context",
                "portal.views.meaning.in_context",
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

_DATABASE = environ.Env.db_url_config(shared.POSTGRESQL.url())
_KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
_DATABASE["OPTIONS"] = {"connect_timeout": 10, **_KEEPALIVES, **_DATABASE.get("OPTIONS", {})}
DATABASES = {"default": {**_DATABASE, "ENGINE": "portal.database", "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
OPENSEARCH_URL = lazy(shared.OPENSEARCH.url, str)()  # A local one has no port until it starts.
OPENSEARCH_IS_LOCAL = shared.OPENSEARCH.is_local
OPENSEARCH_CA = environment.OPENSEARCH_CA.get() and str(Path(environment.OPENSEARCH_CA.get()).expanduser().resolve())
OPENSEARCH_SHARDS = int(environment.OPENSEARCH_SHARDS.get())
OPENSEARCH_REPLICAS = int(environment.OPENSEARCH_REPLICAS.get())
LEXICON_ROOT = home.CACHE
# Hugging Face's client fails at once on a longer wait than a socket can count, which is a way to say "for ever".
if (_WAIT := os.environ.get("HF_HUB_ETAG_TIMEOUT", "")).isdecimal():
    os.environ["HF_HUB_ETAG_TIMEOUT"] = str(min(int(_WAIT), 24 * 3600))
ENTITY_MODEL = environment.ENTITY_MODEL.get()
TESSERACT = "portal.services.tesseract.fetched"
OCR_COMMAND = environment.OCR_COMMAND.get()
LLM_URL, LLM_MODEL, LLM_KEY = environment.LLM_URL.get(), environment.LLM_MODEL.get(), environment.LLM_KEY.get()
LLM_SECONDS = int(environment.LLM_SECONDS.get())
SCANS_ROOT = home.HOME / "scans"
S3_URL = environment.S3_URL.get()
FETCH_RATE = float(environment.FETCH_RATE.get())
TRUSTED_HOSTS = environment.TRUSTED_HOSTS.get().lower().replace(",", " ").split()
PAGE_SECONDS = int(environment.PAGE_SECONDS.get())
MAP_TILES = environment.MAP_TILES.get()
MAP_ATTRIBUTION = environment.MAP_ATTRIBUTION.get()
MEDIA_ROOT = home.HOME / "uploads"
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
UNPACKED_ROOT = home.HOME / "unpacked"

CELERY_BROKER_URL = shared.VALKEY.url()
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_IMPORTS = ["indexer.reindexing.tasks"]
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in {
        "indexer.tasks.drain": 3,
        "indexer.reindexing.tasks.heal": 5,
        "indexer.reindexing.tasks.expunge": 60,
        "portal.answers.tasks.tend": 30,
        "portal.downloads.tasks.make": 2,
        "portal.downloads.tasks.tidy": 600,
        "portal.notebook.tasks.alert": 60,
        "portal.tasks.clear_pyramids": 600,
    }.items()
}

AUTH_USER_MODEL = "portal.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "search"
REGISTRATION = environment.REGISTRATION.get()
PASSWORD_RESET_TIMEOUT = 2 * 3600

SENDS_MAIL = bool(environment.MAIL_URL.get())
_MAIL = urlsplit(environment.MAIL_URL.get())
_SMTP = {
    **{"host": _MAIL.hostname, "port": _MAIL.port, "timeout": 20},
    **{"username": unquote(_MAIL.username or ""), "password": unquote(_MAIL.password or "")},
    **{"use_tls": _MAIL.scheme == "smtp+tls", "use_ssl": _MAIL.scheme == "smtp+ssl"},
}
MAILERS = {"default": {"OPTIONS": _SMTP}}
DEFAULT_FROM_EMAIL = environment.MAIL_FROM.get() or f"kildesok@{urlsplit(BASE_URL).hostname}"

LANGUAGE_CODE = "en-gb"
LANGUAGES = [("nb", "Norsk bokmål"), ("da", "Dansk"), ("sv", "Svenska"), ("en-gb", "English")]
LANGUAGE_COOKIE_NAME = f"language{_OURS}"
CATALOGS = ASSETS / "locale"
LOCALE_PATHS = [home.HOME / "translations"]
TIME_ZONE = "UTC"

STATIC_URL = f"{SUB_PATH}/static/"
STATIC_ROOT = home.HOME / "static"
STATICFILES_DIRS = [ASSETS / "static"]
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.FileSystemFinder",
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "portal.assets.LibraryFinder",
]
STORAGES = {
    "default": {"BACKEND": f"portal.storage.{'BucketStorage' if S3_URL else 'UploadStorage'}"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "portal.operating.logs.Discreet"}},
    "filters": {"news": {"()": "portal.operating.logs.News"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet", "filters": ["news"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # These repeat, at length, errors that we report ourselves, or give advice on tuning.
        "opensearch": {"level": "ERROR"},
        "pyvips": {"level": "ERROR"},
        # These two have handlers of their own, which would write an exception's text.
        "django": {"handlers": [], "level": "WARNING"},
        "_granian": {"handlers": [], "level": "WARNING", "propagate": True},
        "portal.requests": {"level": "INFO"},
    },
}
