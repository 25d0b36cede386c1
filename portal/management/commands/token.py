from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from portal.accounts import tokens
from portal.models import User


class Command(BaseCommand):
    help = "Prints a new API token, which carries the rights of the named account."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", type=_user_name, help="A user name. If new, it gets an account with no rights.")

    def handle(self, *args: Any, **given: Any) -> None:
        powerless = {"is_member": False, "password": make_password(None)}
        owner, is_new = User.objects.get_or_create(username=given["name"], defaults=powerless)
        if not owner.is_active:
            raise CommandError(f"The account “{owner}” is not active. Make it so in /admin/ first.", returncode=2)
        if is_new:
            self.stdout.write(f"There was no account “{owner}”, so one is made, with no password and no rights.")
            self.stdout.write("It reads what the public does, until it is given more in /admin/.")
        self.stdout.write(f"The new token of “{owner}”, which cannot be shown again:\n{tokens.issue(owner)}")


def _user_name(text: str) -> str:
    try:
        return str(User._meta.get_field("username").clean(User.normalize_username(text), None))
    except ValidationError:
        raise ArgumentTypeError("a user name is up to 150 letters, digits and the signs @ . + - _") from None
