"""The two terminal front ends of Lexiscope: the app and the commands."""

import atexit
import gc
import os

# A key often takes two frames: its echo, then its result. At Textual's 60 a second, the wait
# between them is most of the delay. A frame is drawn only if something has changed.
os.environ.setdefault("TEXTUAL_FPS", "1000")

# Imports make a few hundred thousand objects that live to the end. Searching them for garbage,
# as they come and again on the way out, took a quarter of a short command's time.
gc.set_threshold(50_000)
atexit.register(gc.freeze)
