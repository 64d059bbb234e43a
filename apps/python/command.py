#!python
"""The wheel's `semisup` command: hands over to the program inside the package."""

import importlib.util
import os
import signal
import sys

# Importing the package would load scikit-learn, which takes a second.
package = importlib.util.find_spec("semisup")
if package is None or package.origin is None:
    sys.exit("semisup: the Python package is not installed")
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execv(os.path.join(os.path.dirname(package.origin), "bin", "semisup"), sys.argv)
