- id: traceback
  name: traceback verify
  description: Checks the pushed commits for regressions and behaviour changes that no test asks for.
  entry: traceback pre-push --hook-env
  language: python
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0
  pass_filenames: false
  always_run: true  # a change to data or a deleted file can matter too
  verbose: true  # test gaps do not stop the push, and should still be seen
