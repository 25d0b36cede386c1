"""Steps that end their process. A child process must be able to import them without Django."""

import os


def step(versions):
    os._exit(1)


def stems(jobs):
    return [os._exit(1) if slot.stem == "fatal" else slot.stem for slot, _ in jobs]
