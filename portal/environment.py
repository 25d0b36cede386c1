"""Every environment variable that Kildesøk reads, each with its default and help text."""

import os
import re
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_network

from platformdirs import PlatformDirs

_FOLDERS = PlatformDirs("kildesok")
# Under root the services run as another user, who cannot enter root's home folder.
IS_ROOT = os.geteuid() == 0
_PRIVATE = "127.0.0.0/8 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 169.254.0.0/16 ::1 fc00::/7 fe80::/10"


@dataclass(frozen=True)
class Variable:
    name: str
    default: str
    help: str
    pattern: str = ".*"
    example: str = ""

    def get(self) -> str:
        if (value := os.environ.get(self.name)) and not re.fullmatch(self.pattern, value, re.DOTALL):
            raise self.misunderstood()
        return value or self.default

    def misunderstood(self) -> SystemExit:
        return SystemExit(f"{self.name} is not understood. Write it like this: {self.example or self.default}")


class Networks(Variable):
    def networks(self) -> list[IPv4Network | IPv6Network]:
        written = self.get().replace("private", _PRIVATE).replace("none", "").replace(",", " ")
        try:
            return [ip_network(one, strict=False) for one in written.split()]
        except ValueError:
            raise self.misunderstood() from None


HOME = Variable(
    "KILDESOK_HOME",
    "/var/lib/kildesok" if IS_ROOT else _FOLDERS.user_data_dir,
    "All data and local services of one installation.",
)
CACHE = Variable(
    "KILDESOK_CACHE",
    "/var/cache/kildesok" if IS_ROOT else _FOLDERS.user_cache_dir,
    "Downloaded programs, front-end libraries and fonts, shared by all homes.",
)
DATABASE_URL = Variable(
    "DATABASE_URL",
    "",
    "Use this PostgreSQL instead of a local one.",
    "postgres(ql)?://.+",
    "postgresql://user:password@host/name",
)
_NODE = r"https?://([^/?#@\s]*@)?(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d{1,5})?(/[^@,?#\s]*)?"
OPENSEARCH_URL = Variable(
    "OPENSEARCH_URL",
    "",
    "Use this OpenSearch instead of a local one. Several nodes have commas between.",
    rf"{_NODE}(\s*,\s*{_NODE})*",
    "https://user:password@one:9200,https://two:9200 (with signs in the password percent-encoded)",
)
OPENSEARCH_CA = Variable("KILDESOK_OPENSEARCH_CA", "", "A PEM file of the authorities that sign its certificates.")
OPENSEARCH_SHARDS = Variable(
    "KILDESOK_OPENSEARCH_SHARDS", "1", "Into how many parts a new index is cut.", r"[1-9]\d{0,2}"
)
OPENSEARCH_REPLICAS = Variable("KILDESOK_OPENSEARCH_REPLICAS", "1", "How many more copies a new index has.", r"\d")
BROKER_URL = Variable(
    "CELERY_BROKER_URL",
    "",
    "Use this Valkey instead of a local one.",
    r"redis(s|\+socket)?://.+",
    "redis://host:6379/0",
)
BASE_URL = Variable(
    "KILDESOK_BASE_URL",
    "http://127.0.0.1:8000",
    "The public address, used in IIIF ids. It may have a path.",
    r"https?://[^/?#@\s]+(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*/?",
    "https://example.org/arkiv/sok",
)
SECRET_KEY = Variable("KILDESOK_SECRET_KEY", "", "Signs sessions. Made once and kept in the home if unset.")
S3_URL = Variable(
    "KILDESOK_S3_URL",
    "",
    "Keep pyramids, uploads and downloads in this S3 bucket instead of the home.",
    r"https?://[^:/@]+:[^/@]+@[\w.-]+(:\d{1,5})?/[a-z0-9][a-z0-9.-]+[a-z0-9](/[\w-][\w.-]*)*/?(\?region=[\w-]+)?",
    "https://access-key:secret-key@host/bucket/prefix?region=eu-north-1",
)
FETCH_RATE = Variable(
    "KILDESOK_FETCH_RATE", "5", "The most requests a second to another archive's server.", r"(?=.*[1-9])\d+(\.\d+)?"
)
TRUSTED_HOSTS = Variable(
    "KILDESOK_TRUSTED_HOSTS",
    "",
    "Private servers that manifests may link to, as host:port with commas between.",
)
PAGE_SECONDS = Variable(
    "KILDESOK_PAGE_SECONDS",
    "600",
    "How long one step of work on a page may take before it counts as hung.",
    r"[1-9]\d*",
)
MAP_TILES = Variable(
    "KILDESOK_MAP_TILES",
    "https://tile.openstreetmap.org/{z}/{x}/{y}.png",
    "Where readers' browsers fetch the map's tiles; or none, for outlines alone.",
    r"none|https?://\S*\{z\}\S*",
)
MAP_ATTRIBUTION = Variable("KILDESOK_MAP_ATTRIBUTION", "", "Credit for those tiles, if they are not OpenStreetMap's.")
OPENSEARCH_HEAP = Variable("KILDESOK_OPENSEARCH_HEAP", "1g", "Memory for the local OpenSearch.", r"\d+[mMgG]")
OPENSEARCH_JAVA_OPTIONS = Variable("OPENSEARCH_JAVA_OPTS", "", "More options for its Java, with spaces between.")
PROXIES = Variable(
    "KILDESOK_PROXIES", "0", "How many reverse proxies in front add to X-Forwarded-For.", "[0-9]", example="1"
)
HSTS = Variable(
    "KILDESOK_HSTS",
    "",
    "Where browsers are told to use only https.",
    "subdomains|host|off",
    "subdomains, host or off",
)
RATE_LIMIT = Variable(
    "KILDESOK_RATE_LIMIT",
    "1",
    "Multiplies the number of requests that one address may make; or off.",
    r"off|(?=.*[1-9])\d+(\.\d+)?",
    "2.5 or off",
)
UNLIMITED = Networks(
    "KILDESOK_UNLIMITED",
    "private",
    "Addresses and networks that have no rate limit, with commas between.",
    example="private, 192.0.2.0/24",
)
METRICS_TOKEN = Variable(
    "KILDESOK_METRICS_TOKEN", "", "Turns /metrics on, for those who send it.", "[!-~]{16,}", "16 or more ASCII signs"
)
LOG = Variable(
    "KILDESOK_LOG",
    "problems",
    "What the logs hold: problems, every request too, or readers' queries too.",
    "problems|requests|queries",
    "problems, requests or queries",
)
REGISTRATION = Variable(
    "KILDESOK_REGISTRATION",
    "closed",
    "Whether readers may make accounts, and whether those are members.",
    "closed|open|members",
    "closed, open or members",
)
MAIL_URL = Variable(
    "KILDESOK_MAIL_URL",
    "",
    "The mail server that sends password reset links.",
    r"smtp(\+tls|\+ssl)?://([^/?#]*@)?[\w.-]+:\d{1,5}/?",
    "smtp+tls://user:password@host:587",
)
MAIL_FROM = Variable("KILDESOK_MAIL_FROM", "", "The sender of that mail.", r"[^\r\n@]+@[^\r\n@]+", "post@example.org")
ENTITY_MODEL = Variable(
    "KILDESOK_ENTITY_MODEL", "", "A Hugging Face model that finds names, in place of the built-in one."
)
OCR_COMMAND = Variable(
    "KILDESOK_OCR_COMMAND",
    "",
    "A command that reads the handwriting in {image}, and writes ALTO or PAGE.",
    r"""(?=.*\{image\})(?:[^'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*""",
    "kraken --alto -i {image} {output} segment -bl ocr -m /path/to/model",
)
LLM_URL = Variable(
    "KILDESOK_LLM_URL",
    "",
    "An OpenAI-compatible server that answers readers' questions.",
    r"https?://[^/?#\s]+(/[^?#\s]*)?",
    "http://127.0.0.1:8080/v1",
)
LLM_MODEL = Variable("KILDESOK_LLM_MODEL", "", "The model's name at that server.")
LLM_KEY = Variable("KILDESOK_LLM_KEY", "", "Its API key, if it has one.", "[!-~]+", "ASCII signs with no spaces")
LLM_SECONDS = Variable("KILDESOK_LLM_SECONDS", "50", "How long the model may work on a question.", r"[1-9]\d{0,2}")

VARIABLES = [value for value in list(globals().values()) if isinstance(value, Variable)]
