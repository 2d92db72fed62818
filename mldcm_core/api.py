from mldcm_core.inference.jobs import start_fit


def fit(classroom, seed=0):
    return start_fit(classroom, seed).result()
