import argparse
from importlib import import_module

PARTS = ["basics", "classrooms", "difficulty", "held_out", "forecasts", "programs", "jags", "sbc"]
PARTS += ["recovery", "ranking", "extensions"]

parser = argparse.ArgumentParser(description="Rerun the validation. Finished fits are kept.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default: all")
for part in parser.parse_args().parts or PARTS:
    import_module(f"benchmarks.validation.{part}").main()
