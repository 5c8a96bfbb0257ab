"""One job of a CI whose jobs have a time limit. Jobs are all alike, and follow each other."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from jetforge.building import order
from jetforge.delivery.files import wheels_folder
from jetforge.delivery.prebuilt import Prebuilt
from jetforge.delivery.search import Miss
from jetforge.diagnosis.wording import CommandFor
from jetforge.support.errors import Interrupted


def run_round(prebuilt: Prebuilt, minutes: float, command_for: CommandFor) -> order.Outcome:
    """Takes the registry's wheels, or else builds for that long, and pushes if that was enough."""
    with suppress(Miss):
        delivery, image = prebuilt.download(wheels_folder(prebuilt.options.out, prebuilt.plan.tag))
        return order.Outcome(f"Nothing to build: the registry has {image}.", delivery)
    with _time_limit(minutes) as rung:
        try:
            outcome = order.build(prebuilt, command_for)
        except (Interrupted, KeyboardInterrupt):
            if not rung:
                raise
            cache = prebuilt.options.cache_dir
            return order.Outcome(f"Out of time. The next round carries on from {cache}.")
    return outcome._replace(result=f"{outcome.result}\nPushed {prebuilt.push()}")


@contextmanager
def _time_limit(minutes: float) -> Iterator[list[bool]]:
    """Interrupts the block as Ctrl-C does, after which a build saves its cache."""
    rung = []

    def ring(*_: object) -> None:
        rung.append(True)
        raise KeyboardInterrupt

    signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, minutes * 60)
    try:
        yield rung
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
