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

# Dask serves pages about itself even with no dashboard.
_NO_PAGES = {f"distributed.{role}.http.routes": () for role in ("scheduler", "worker")}


@contextmanager
def connect(address: str, workers: int | None = None) -> Iterator[Client]:
    """A client of the scheduler at `address`. For `local`, that is a new one with so many
    `workers` (one for each core unless given), and it ends with the block."""
    try:
        import cryptography  # noqa: F401 - for a local cluster's keys
        import dask.config
        import distributed
    except ImportError:
        raise ClusterError("--cluster needs Dask: pip install 'lexiscope[cluster]'") from None
    require(address.strip(), "--cluster takes local, or a scheduler's address.")
    require(
        address == "local" or workers is None,
        "A running cluster has its own workers. Leave --threads out, or give --cluster local.",
    )
    make_client: Any = distributed.Client
    with ExitStack() as stack:
        if address == "local":
            count = thread_count(workers)
            stack.enter_context(dask.config.set(_NO_PAGES))
        try:
            target = stack.enter_context(_local(count)) if address == "local" else address
            client = make_client(target, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise ClusterError(
                f"Cannot reach a Dask scheduler at {address} ({str(error).splitlines()[0]}). "
                "Check that it is running, and its address, as in tcp://node1:8786."
            ) from error
        stack.callback(client.close)
        yield client


def _local(workers: int) -> Any:
    import distributed

    make_cluster: Any = distributed.LocalCluster
    return make_cluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # A scheduler runs whatever it is sent, and other users of this machine reach loopback too.
        security=True,
        protocol="tls://",
        # Dask would count mapped files against a limit, and stop workers that hold nothing.
        memory_limit=0,
        silence_logs=logging.CRITICAL,
    )
