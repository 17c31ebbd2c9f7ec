"""`python -m stages NAME ARGUMENT...`, from the checkout's root."""

import sys
from pathlib import Path

# Queued experiments run in a snapshot. Without this, an editable install would give them
# the checkout's library, and record the result under the snapshot's hash.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "src"))

from tagloom.stage import main

main()
