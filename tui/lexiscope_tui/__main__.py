import sys

from lexiscope_tui.cli import main

sys.exit(main())
