import sys

from termwise.cli.main import main

sys.exit(main())
