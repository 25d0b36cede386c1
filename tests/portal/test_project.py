import os
import re
import subprocess
import sys
from pathlib import Path

from django.core.management import call_command, get_commands

from indexer.describing import fields
from portal import environment, urls

ROOT = Path(__file__).parents[2]
MANUAL = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))


def test_every_setting_command_and_field_is_in_the_manual():
    commands = [name for name, app in get_commands().items() if app == "portal"]
    names = [*(variable.name for variable in environment.VARIABLES), *commands, *fields.HELP]
    assert [name for name in names if f"`{name}" not in MANUAL] == []


def test_every_address_is_in_the_manual():
    plain = {
        "<slug:slug>": "SLUG",
        "<int:number>": "N",
        "<page_id:page_id>": "ID",
        "<page_id:name_id>": "NAME",
        "<int:part>": "N",
        "<int:bits>": "B",
        "<slug:code>": "CODE",
    }
    routes = [re.sub("<.*?>", lambda part: plain[part[0]], str(route.pattern)) for route in urls.urlpatterns]
    assert [route for route in routes if f"`/{route}" not in MANUAL] == []


def test_the_migrations_match_the_models(services):
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)
    call_command("check", fail_level="WARNING")


def test_web_processes_load_no_heavy_library(services):
    script = "import sys, portal.wsgi, portal.urls; print(sorted({'scipy', 'pyvips', 'py3langid', 'onnxruntime', 'spacy', 'sklearn', 'pypdfium2', 'cv2'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "[]\n"


def test_the_mail_servers_address_reaches_the_mailer():
    script = "from django.core.mail import mailers; m = mailers.default; print(m.host, m.port, m.username, m.password, m.use_tls, m.use_ssl)"
    variables = os.environ | {"KILDESOK_MAIL_URL": "smtp+tls://post%40arkiv:a%2Fb@mail.example:587"}
    said = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=variables, text=True)
    assert said == "mail.example 587 post@arkiv a/b True False\n"
