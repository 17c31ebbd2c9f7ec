"""The pipeline's stages, each run as `python -m stages.NAME` from the project's root."""

import sys
import time
from pathlib import Path

STARTED = time.monotonic()  # before a stage's imports, which can take longer than its work

# Queued experiments run in a snapshot. Without this, an editable install would give them
# the checkout's library, and record the result under the snapshot's hash.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "src"))
