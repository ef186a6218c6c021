"""What `./dev levels` gives these tests."""

import os
from pathlib import Path

BELFRY = Path(os.environ["PROGRAM_UNDER_TEST"]).resolve()
LEVELS = Path(os.environ["LEVELS_FOLDER"]).resolve()
