"""Evidence that the labels can be trusted. `python -m benchmarks.validation [PART...]`"""
