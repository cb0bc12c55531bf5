"""The two terminal front ends of Lexiscope: the app and the commands."""

import os

# A key often takes two frames: its echo, then its result. At Textual's 60 a second the wait between
# them is most of the delay. Frames are drawn only when something has changed, so this costs nothing.
os.environ.setdefault("TEXTUAL_FPS", "240")
