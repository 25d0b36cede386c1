"""As root on Debian, installs the programs that the tests need. Uses the standard library alone."""

import ctypes.util
import os
import shutil
import subprocess


def install_missing() -> None:
    found = {
        "chromium": shutil.which("chromium"),
        "chromium-headless-shell": shutil.which("chromium-headless-shell"),
        "gettext": shutil.which("xgettext"),  # to find untranslated strings
        "libmagic1": ctypes.util.find_library("magic"),  # for the IIIF validator
        "tesseract-ocr": shutil.which("tesseract"),  # to read masked images back
    }
    missing = [package for package, place in found.items() if not place]
    if missing and os.geteuid() == 0 and "\nID=debian" in subprocess.getoutput("cat /etc/os-release"):
        subprocess.check_call(["apt-get", "update", "-qq"])
        subprocess.check_call(
            ["apt-get", "install", "-y", "-qq", "--no-install-recommends", "fonts-liberation", *missing]
        )


if __name__ == "__main__":
    install_missing()
