"""Runs Python plug-ins for protosift. python-process.ts starts it and describes the messages."""

import os
import sys

if __name__ == "__main__":
    # A compiled file in protosift's folder would change the hash of its build.
    usual, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, os.path.dirname(__file__))
    try:
        from protosift_bridge.server import main
    except ModuleNotFoundError as error:
        # The pipe for a crash's last words.
        os.write(5, f"{error}; plug-ins need NumPy".encode())
        sys.exit(1)
    sys.dont_write_bytecode = usual
    main()
