"""The GitHub Action. `steps.py` is its entry point.

steps.py         acknowledge, run and publish, from start to end
events.py        what an event asks for, and whether its sender may ask
commands.py      the `/traceback ...` comment commands; a new one goes here
run.py           runs the job; `artifact.py` carries its evidence to the next step
publish.py       posts the result, with `pull_request.py`, `comment.py`, `check_run.py`
                 and `tracking.py`
client.py        the API; `remote.py` and `commits.py` do the work that needs git
runner.py        the runner's inputs, log and outputs; `session.py` holds them for one step
"""
