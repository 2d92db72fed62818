"""The LCDM, its growth model and their priors. Pure array code."""
