"""From a class to a fit: arrays, sampling, scoring and the worker process."""
