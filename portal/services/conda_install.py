"""Run as a script: installs conda-forge packages into a folder and marks it complete."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(prefix: Path, packages: list[str]) -> None:
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=True)
    if (opensearch := prefix / "libexec" / "opensearch").exists():
        (opensearch / "plugins").mkdir(exist_ok=True)  # It does not start without one.
    (prefix / ".complete").touch()


if __name__ == "__main__":
    status = 0
    try:
        asyncio.run(install(Path(sys.argv[1]), sys.argv[2:]))
    except Exception as error:  # noqa: BLE001 - rattler's errors share no base class
        print(error, file=sys.stderr, flush=True)
        status = 1
    os._exit(status)  # Skips the interpreter's shutdown, where rattler can crash.
