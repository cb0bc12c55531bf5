"""Reading the keyboard so that Esc acts at once. Not for Windows, which has its own driver.

Esc is also how an arrow key's code begins, so it is known only by the pause after it. Textual
looks for that pause ten times a second, which would make Esc by far the slowest key.
"""

import os
import select
from codecs import getincrementaldecoder

from textual import constants
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

_SECONDS_AFTER_ESCAPE = 0.015
_SECONDS_BETWEEN_LOOKS = 0.1


class PromptEscapeDriver(LinuxDriver):
    def run_input_thread(self) -> None:
        if "ESCDELAY" not in os.environ:  # which asks for longer, on a line that splits codes
            vars(constants)["ESCAPE_DELAY"] = _SECONDS_AFTER_ESCAPE
        parser, decode = XTermParser(), getincrementaldecoder("utf-8")("replace").decode
        text = ""
        while not self.exit_event.is_set():
            wait = constants.ESCAPE_DELAY if text.endswith("\x1b") else _SECONDS_BETWEEN_LOOKS
            ready, _, _ = select.select([self.fileno], [], [], wait)
            text = decode(os.read(self.fileno, 4096)) if ready else ""
            for event in parser.feed(text) if text else parser.tick():
                self.process_message(event)
