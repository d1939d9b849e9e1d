"""One conversation with a client, in the protocol that its first command chooses."""

import io
import time
from collections.abc import Mapping
from itertools import chain
from typing import BinaryIO

from uci_engine.catalogue.manifest import resolve
from uci_engine.options import Value
from uci_engine.protocols.lines import read_lines
from uci_engine.protocols.openers import protocol_of
from uci_engine.protocols.session import Session
from uci_engine.protocols.words import error_line, unknown_command
from uci_engine.system.streams import is_broken_pipe


def converse(
    options: Mapping[str, Value],
    source: io.BufferedIOBase,
    sink: BinaryIO,
    protocol: str | None = None,
) -> None:
    """Raises the `OSError` that kept an answer from being written, unless the client has left."""
    session = Session(options, sink)
    lines = session.logged(read_lines(source))
    for line in lines:
        if line.text.startswith("#"):  # A script in GTP may begin with comments.
            continue
        if chosen := protocol or protocol_of(line.text):
            session.greeted = time.perf_counter()
            session.run(resolve(chosen)(session), chain([line], lines))
            break
        # A GTP controller waits for this failure, whose second line is what a UCI client looks for.
        session.say("? unknown command", error_line(line.refusal or unknown_command(line.text)), "")
        if session.output_error:
            break
    if session.output_error and not is_broken_pipe(session.output_error):
        raise session.output_error
