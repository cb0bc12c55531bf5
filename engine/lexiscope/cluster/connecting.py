"""Starting a cluster on this machine, or joining one that is running."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from lexiscope.errors import ClusterError, require
from lexiscope.native.threads import thread_count

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10

_LOOPBACK = "127.0.0.1"
_LOCAL_SETTINGS = {
    # Dask serves pages about itself even with no dashboard.
    "distributed.scheduler.http.routes": (),
    "distributed.worker.http.routes": (),
    # It would have workers give back all that they free, and fault it in again for each block.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
}


@contextmanager
def connect(address: str, workers: int | None = None) -> Iterator[Client]:
    """A client of the scheduler at `address`. For `local`, that is a new one with so many
    `workers` (one for each core unless given), and it ends with the block."""
    try:
        import cryptography  # noqa: F401 - for a local cluster's keys
        import dask.config
        import distributed
        from distributed.comm.addressing import resolve_address
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise ClusterError(
            "--cluster needs Dask, the extra lexiscope[cluster]. "
            "In Lexiscope's folder: pip install '.[cluster]'"
        ) from None
    require(address.strip(), "--cluster takes local, or a scheduler's address.")
    require(
        address == "local" or workers is None,
        "A running cluster has its own workers. Leave --threads out, or give --cluster local.",
    )
    make_client: Any = distributed.Client
    with ExitStack() as stack:
        stack.enter_context(silence_logging_cmgr(logging.CRITICAL))
        local = None
        if address == "local":
            stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
            local = stack.enter_context(_start(thread_count(workers)))
        try:
            target = local or resolve_address(address)
            client = make_client(target, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise ClusterError(
                f"Cannot reach a Dask scheduler at {address} ({error}). "
                "Check that it is running, and its address, as in tcp://node1:8786."
            ) from error
        stack.callback(client.close)
        yield client


def _start(workers: int) -> Any:
    import distributed

    make_cluster: Any = distributed.LocalCluster
    try:
        return make_cluster(
            n_workers=workers,
            threads_per_worker=1,
            host=_LOOPBACK,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"},
            # A scheduler runs whatever it is sent, and this machine's other users reach it too.
            security=True,
            protocol="tls://",
            # Dask would count mapped files against a limit, and stop workers that hold nothing.
            memory_limit=0,
            # Ctrl-C reaches the workers as well, and it is for this process to stop them.
            preload=["import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)"],
            silence_logs=logging.CRITICAL,
        )
    except (OSError, RuntimeError) as error:
        raise ClusterError(
            f"Cannot start workers here ({error}). Try fewer --threads. "
            'A script must start them under `if __name__ == "__main__":`.'
        ) from error
