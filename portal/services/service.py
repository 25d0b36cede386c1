"""What the three local services have in common."""

import os
from abc import ABC, abstractmethod
from pathlib import Path

from portal.environment import Variable
from portal.services import account
from portal.services.home import HOME
from portal.services.process import Process


class Service(ABC):
    title: str
    variable: Variable
    packages: tuple[str, ...]
    process: Process

    @property
    def folder(self) -> Path:
        return HOME / self.process.name

    @property
    def is_local(self) -> bool:
        return not self.variable.get()

    def url(self) -> str:
        return self.variable.get() or self.local_url()

    def spawn(self, command: list[str], **variables: str) -> None:
        plain = {"PATH": os.defpath, "LC_ALL": "C.UTF-8", "HOME": str(self.folder)}
        self.process.start({**plain, **variables}, cwd=self.folder, **account.unprivileged(command))

    @abstractmethod
    def local_url(self) -> str: ...

    @abstractmethod
    def start(self, programs: Path) -> None: ...

    @abstractmethod
    def is_ready(self) -> bool: ...
