"""`mldcm study`."""

import argparse

from mldcm_core.cli.arguments import Commands, add_command, folder, whole_number


def add_study_command(commands: Commands) -> None:
    about = "rerun the paper's simulation study; run it again to resume"
    parser = add_command(commands, "study", about, _run)
    parser.add_argument("--out", type=folder, required=True, metavar="DIR")
    parser.add_argument(
        "--replications", type=whole_number(1), default=100, metavar="N", help="default: 100"
    )
    parser.add_argument("--seed", type=whole_number(0), default=0, metavar="N", help="default: 0")
    parser.add_argument("--students", type=int, choices=[100, 200, 300], help="only this size")
    parser.add_argument("--occasions", type=int, choices=[3, 5, 10], help="only this length")


def _run(args: argparse.Namespace) -> None:
    from mldcm_core.errors import InputError, Problem
    from mldcm_core.study.experiment import CONDITIONS, run_study
    from mldcm_core.study.outcomes import outcome_tables

    chosen = [
        condition
        for condition in CONDITIONS
        if all(getattr(args, name) in (None, condition[name]) for name in ("students", "occasions"))
    ]
    if not chosen:
        raise InputError([Problem("Ten occasions are studied with 200 students only.", "Say 200.")])
    replications = run_study(args.out, args.replications, args.seed, chosen)
    for name, table in outcome_tables(replications).items():
        table.to_csv(args.out / f"{name}.csv", index=False, float_format="%.5g")
    print(
        f"{replications['converged'].sum()} of {len(replications)} replications converged. Kappa "
        f"is {replications['kappa_mastery'].mean():.3f}, and "
        f"{replications['kappa_curve'].mean():.3f} by the paper's rule. Tables are in {args.out}."
    )
