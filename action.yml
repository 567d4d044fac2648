name: Traceback
description: Repairs labelled issues, verifies pull requests and audits tests, saying what was checked.
branding:
  icon: check-circle
  color: gray-dark

inputs:
  github-token:
    description: Reads the conversation and, except in the `run` step, writes to it.
    default: ${{ github.token }}
  api-key:
    description: The key for the model's server. Only the `run` step gets it.
  base-url:
    description: An OpenAI-compatible server.
  model:
    description: The model to use. With none, repairs come from search.
  agent:
    description: A coding agent that repairs, as a command. An earlier step must install it.
  agent-env:
    description: The names of the variables that the agent gets, separated by commas.
  python:
    description: The interpreter for the tests. By default the project's environment, else `python`.
  bot-python:
    description: The interpreter for Traceback itself. By default the first Python 3.11+ on PATH, else a download.
  working-directory:
    description: The project's folder in the repository.
    default: .
  step:
    description: >-
      `all`, or one of `acknowledge`, `run` and `publish` to give each its own job. `keep-cache`
      only keeps the audit's cache from expiring.
    default: all
  shard:
    description: Run only part I of N of an audit, written I/N. The `publish` step merges the parts.
  fail-on:
    description: "What fails the check: `never`, `gap`, `unverified`, or statuses and gap reasons."
    default: never
  run-outcome:
    description: For `publish`, the result of the job that ran. It tells cancelled from failed.
  evidence:
    description: A folder for the evidence. If set, the workflow uploads and downloads it itself.

outputs:
  status:
    description: The status, such as `verified_within_scope`. Empty if no job ran.
    value: ${{ steps.publish.outputs.status || steps.run.outputs.status || steps.acknowledge.outputs.status }}
  reason:
    description: A stable code for why the job ended as it did, or why there was none.
    value: ${{ steps.publish.outputs.reason || steps.run.outputs.reason || steps.acknowledge.outputs.reason }}
  run:
    description: The run's id.
    value: ${{ steps.publish.outputs.run || steps.run.outputs.run }}
  pull-request:
    description: The number of the pull request that was opened or updated.
    value: ${{ steps.publish.outputs.pull-request || steps.acknowledge.outputs.pull-request }}
  result:
    description: The path of result.json.
    value: ${{ steps.publish.outputs.result || steps.run.outputs.result }}
  proceed:
    description: "`true` if the event asks for a job, and its sender may ask."
    value: ${{ steps.acknowledge.outputs.proceed || steps.run.outputs.proceed || steps.publish.outputs.proceed }}

# Inputs reach the bot as variables, never as script text. `exec` lets a cancellation's signals
# reach it, and `-I` keeps the checkout's modules out of it.
runs:
  using: composite
  steps:
    - name: Install Traceback apart from the project
      id: install
      if: inputs.step != 'keep-cache'
      shell: bash
      env:
        BOT_PYTHON: ${{ inputs.bot-python }}
        MUST_SUCCEED: ${{ inputs.bot-python }}
        STEP: ${{ inputs.step }}
      run: |
        case "$STEP" in
          all | acknowledge | publish) exec bash "$GITHUB_ACTION_PATH/action/install.sh" ;;
          run) exec bash "$GITHUB_ACTION_PATH/action/install.sh" --to-run ;;
        esac
        echo "::error::The step input must be all, acknowledge, run, publish or keep-cache."
        exit 2

    # It fails in containers and on many self-hosted runners; the next step then says what to do.
    - name: Download a Python, as none on PATH will do
      id: python
      if: inputs.step != 'keep-cache' && !steps.install.outputs.ready
      continue-on-error: true
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13"
        update-environment: false

    - name: Install Traceback with that Python
      id: again
      if: inputs.step != 'keep-cache' && !steps.install.outputs.ready
      shell: bash
      env:
        BOT_PYTHON: ${{ steps.python.outputs.python-path }}
        MUST_SUCCEED: "true"
      run: exec bash "$GITHUB_ACTION_PATH/action/install.sh"

    - name: Acknowledge
      id: acknowledge
      if: inputs.step == 'all' || inputs.step == 'acknowledge'
      shell: bash
      env:
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries || steps.again.outputs.libraries }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
      run: exec "$RUNNER_TEMP/traceback-bot/bin/python" -I -m traceback_bot github acknowledge

    - name: Install what only a run needs
      if: inputs.step == 'run' || (inputs.step == 'all' && steps.acknowledge.outputs.proceed == 'true')
      shell: bash
      env:
        MUST_SUCCEED: "true"
      run: exec bash "$GITHUB_ACTION_PATH/action/install.sh" --to-run

    # Only on GitHub's throw-away machines. If this fails, Landlock is used.
    - name: Set up bubblewrap
      if: >-
        runner.os == 'Linux' && runner.environment == 'github-hosted' &&
        (inputs.step == 'run' || (inputs.step == 'all' && steps.acknowledge.outputs.proceed == 'true'))
      shell: bash
      run: |
        starts() { bwrap --unshare-all --ro-bind / / true 2>/dev/null; }
        install() { sudo -n apt-get install -qq -y bubblewrap >/dev/null 2>&1; }
        command -v bwrap >/dev/null || install || { sudo -n apt-get update -qq && install; } || true
        starts || sudo -n sysctl -qw kernel.apparmor_restrict_unprivileged_userns=0 || true
        starts || echo "bubblewrap does not start here."

    # Only these events may save a cache that later runs can read. One unused for a week is dropped.
    - name: Keep mutant verdicts between audits
      if: >-
        (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') &&
        (inputs.step == 'run' || inputs.step == 'all' || inputs.step == 'keep-cache')
      uses: actions/cache@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/traceback-home/cache
        key: traceback-${{ inputs.working-directory }}-${{ inputs.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: traceback-${{ inputs.working-directory }}-${{ inputs.shard }}-

    - name: Run
      id: run
      if: inputs.step == 'run' || (inputs.step == 'all' && steps.acknowledge.outputs.proceed == 'true')
      shell: bash
      env:
        TRACEBACK_HOME: ${{ runner.temp }}/traceback-home
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries || steps.again.outputs.libraries }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_API_KEY: ${{ inputs.api-key }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_AGENT: ${{ inputs.agent }}
        INPUT_AGENT_ENV: ${{ inputs.agent-env }}
        INPUT_PYTHON: ${{ inputs.python }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_FAIL_ON: ${{ inputs.step == 'run' && inputs.fail-on || '' }}
        INPUT_EVIDENCE: ${{ inputs.evidence }}
      run: |
        # In a container, the checkout belongs to another user, and git would refuse it.
        n=${GIT_CONFIG_COUNT:-0}
        export GIT_CONFIG_COUNT=$((n + 1))
        export "GIT_CONFIG_KEY_$n=safe.directory" "GIT_CONFIG_VALUE_$n=$GITHUB_WORKSPACE"
        exec "$RUNNER_TEMP/traceback-bot/bin/python" -I -m traceback_bot github run

    - name: Upload the evidence
      if: always() && steps.run.outputs.artifact && !inputs.evidence
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: ${{ steps.run.outputs.artifact }}
        path: ${{ runner.temp }}/traceback-evidence
        overwrite: true

    - name: Download the evidence
      if: inputs.step == 'publish' && !inputs.evidence
      uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
      with:
        pattern: traceback*.evidence*
        merge-multiple: true
        path: ${{ runner.temp }}/traceback-evidence
        run-id: ${{ github.event.workflow_run.id || github.run_id }}
        github-token: ${{ github.event_name == 'workflow_run' && inputs.github-token || '' }}

    - name: Publish
      id: publish
      if: >-
        always() && (steps.install.outputs.ready || steps.again.outputs.ready) &&
        (inputs.step == 'publish' || (inputs.step == 'all' && steps.acknowledge.outputs.proceed == 'true'))
      shell: bash
      env:
        TRACEBACK_HOME: ${{ runner.temp }}/traceback-home
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries || steps.again.outputs.libraries }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_RUN_OUTCOME: ${{ inputs.run-outcome || job.status }}
        INPUT_EVIDENCE: ${{ inputs.evidence }}
      run: exec "$RUNNER_TEMP/traceback-bot/bin/python" -I -m traceback_bot github publish
