"""Lets `python -m phenomrt` stand for the `phenomrt` command."""

import sys

from .cli import main

sys.exit(main())
