"""The two terminal front ends of Lexiscope: the app and the commands."""

import os

# A key often takes two frames: its echo, then its result. At Textual's 60 a second, the wait
# between them is most of the delay. A frame is drawn only if something has changed.
os.environ.setdefault("TEXTUAL_FPS", "240")
