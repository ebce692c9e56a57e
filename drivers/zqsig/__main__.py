import sys

from zqsig.cli import main

sys.exit(main())
