import sys

from mldcm_core.cli import main

sys.exit(main())
