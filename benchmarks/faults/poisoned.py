"""`anchorwatch`, but for one answer, which kills the process that checks it as a crash in a native library would."""

import os
import signal

POISON = "This answer crashes its worker."


def main():
    from reviewapp import cli
    from verification import engine

    assess = engine.assess

    def assess_or_crash(answer, *rest):
        if answer.response == POISON:
            os.kill(os.getpid(), signal.SIGKILL)
        return assess(answer, *rest)

    engine.assess = assess_or_crash
    cli.main()


if __name__ == "__main__":
    main()
