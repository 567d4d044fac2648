# Each exception to zizmor's audits, with its reason. The tests apply this file to action.yml and
# the examples too.
rules:
  unpinned-uses:
    config:
      policies:
        # People copy the examples, and a hash in them would go stale. Only GitHub's own actions
        # and this one are used. A test holds that, and that action.yml has hashes.
        "*": ref-pin
  dangerous-triggers:
    ignore:
      # issue_comment: only people with write permission are obeyed. The checkout is the default
      # branch's, and a pull request's code runs only inside the sandbox.
      - traceback.yml
      - single-job.yml
      # workflow_run: nothing is checked out or run, and the artifact is read as untrusted data.
      - fork-comments.yml
