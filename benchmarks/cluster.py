"""Runs two portals and a worker on two OpenSearch nodes, kills and freezes one node, and checks that nothing is lost.

python -m benchmarks.cluster
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path


def main() -> None:
    folder = Path(tempfile.mkdtemp(prefix="kildesok-cluster-"))
    folder.chmod(0o755)  # Under root, the services run as another user.
    for name in ("DATABASE_URL", "OPENSEARCH_URL", "CELERY_BROKER_URL", "KILDESOK_OPENSEARCH_CA"):
        os.environ.pop(name, None)  # A drill must not touch a real service.
    os.environ |= {"KILDESOK_HOME": str(folder / "services"), "KILDESOK_OPENSEARCH_HEAP": "512m"}
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    from benchmarks import cluster_drill, cluster_services  # They read those variables.
    from benchmarks.drills.checking import Failure

    try:
        with cluster_services.running():
            cluster_drill.run(folder)
    except Failure as failure:
        sys.exit(f"FAILED: {failure}\nThe homes and their logs are in {folder}.")
    shutil.rmtree(folder)
    print("The cluster held.")


if __name__ == "__main__":
    main()
