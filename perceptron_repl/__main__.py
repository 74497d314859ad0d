"""The `perceptron-repl` program."""

import gc
import os
import sys

from perceptron_repl.shell import signals


def main() -> None:
    # Starting and leaving are most of a short session, so both are cut to the bone.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more take longer to start than they save
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    status = 130
    try:
        signals.install()
        from perceptron_repl.shell.cli import run

        status = run(sys.argv[1:])
    except signals.Ended as ending:
        status = ending.args[0]
    except KeyboardInterrupt:
        signals.die_of_interrupt()
    os._exit(status)  # everything is flushed; this skips unloading, and waiting for a cancelled solver


if __name__ == "__main__":
    main()
