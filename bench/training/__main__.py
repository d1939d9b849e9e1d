import sys

from bench.training.selfplay.command import main

sys.exit(main())
