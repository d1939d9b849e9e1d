import sys

from bench.training.learning.command import main

sys.exit(main())
