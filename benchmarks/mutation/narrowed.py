"""The `traceback` command, less one thing that no option leaves out.

python narrowed.py in-functions audit ...    no mutants that run at import
python narrowed.py unconfirmed audit ...     a diff audit that stops before confirmation
"""

import sys

from traceback_bot.cli.main import main
from traceback_bot.jobs import audit

mutants, audit_mutants = audit.mutants, audit.audit_mutants


def in_functions(*arguments):
    return tuple(mutant for mutant in mutants(*arguments) if not mutant.import_time)


def unconfirmed(*arguments, **options):
    return audit_mutants(*arguments, **{**options, "confirm": False})


if __name__ == "__main__":
    if sys.argv.pop(1) == "in-functions":
        audit.mutants = in_functions
    else:
        audit.audit_mutants = unconfirmed
    main()
