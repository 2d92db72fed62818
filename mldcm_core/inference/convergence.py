"""When a fit has converged, and how much more sampling one that has not will need."""

from mldcm_core.inference.messages import Checks

MAX_R_HAT = 1.05
MIN_ESS = 100
MIN_ESS_GROWTH = 400
MAX_MC_ERROR = 0.015
MAX_DIVERGENT_SHARE = 0.01
MAX_DRAWS = 32_000
"""Over all chains. A fit that has not converged by then is returned, and marked."""


def too_many_divergences(divergences: int, draws: int) -> bool:
    return divergences >= MAX_DIVERGENT_SHARE * draws


def missed(checks: Checks) -> list[str]:
    """A sentence for each rule that is not met. Written so that NaN meets none."""
    growth = MIN_ESS_GROWTH if checks.min_ess_growth is None else checks.min_ess_growth
    rules = {
        f"R-hat reaches {checks.max_r_hat:.3f}, above the limit of {MAX_R_HAT}.": (
            checks.max_r_hat <= MAX_R_HAT
        ),
        f"One parameter has {checks.min_ess_bulk:.0f} effective draws of the {MIN_ESS} needed.": (
            checks.min_ess_bulk >= MIN_ESS
        ),
        f"One skill's growth has {growth:.0f} effective draws of the {MIN_ESS_GROWTH} needed.": (
            growth >= MIN_ESS_GROWTH
        ),
        f"The Monte Carlo error of one chance of mastery is {checks.max_mc_error:.3f}, above the "
        f"limit of {MAX_MC_ERROR}.": checks.max_mc_error <= MAX_MC_ERROR,
        f"{checks.divergences} of {checks.draws} draws diverged; the limit is under "
        f"{MAX_DIVERGENT_SHARE:.0%}.": not too_many_divergences(checks.divergences, checks.draws),
    }
    return [sentence for sentence, met in rules.items() if not met]


def shortfall(checks: Checks) -> float:
    """About how many times the present number of draws would meet every rule."""
    return max(
        (checks.max_r_hat - 1) / (MAX_R_HAT - 1),
        MIN_ESS / checks.min_ess_bulk,
        MIN_ESS_GROWTH / (checks.min_ess_growth or MIN_ESS_GROWTH),
        (checks.max_mc_error / MAX_MC_ERROR) ** 2,
    )


def out_of_reach(shortfall: float, draws: int) -> bool:
    """Whether to give up. Early shortfalls are too noisy to judge by."""
    return draws >= MAX_DRAWS or (2 * draws >= MAX_DRAWS and not draws * shortfall <= MAX_DRAWS)
