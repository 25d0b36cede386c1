"""Search by meaning: an extra that `kildesok meaning on` turns on."""

import os

# These libraries report to their makers unless they are told otherwise before they are loaded.
os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
