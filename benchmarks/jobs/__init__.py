"""One file for each area. Each lists its jobs in `JOBS`."""
