# True by construction. Each names the code that makes it so, and that code names it back.
model-never-types-a-figure:
  statement: A reasoner picks claims, and the platform words them from stored evidence.
  strength: code
  enforced_by: milliner.evidence.sentences:figure_at
model-never-writes-sql:
  statement: A reasoner names things in the catalog. It writes no SQL and sees no credential.
  strength: code
  enforced_by: milliner.semantic.engine:Engine
every-action-passes-the-executor:
  statement: Every action is a registered, allowed tool, called with typed arguments through the one executor.
  strength: code
  enforced_by: milliner.tools.executor:execute
sources-are-read-only:
  statement: No tool can change a source or send data anywhere.
  strength: code
  enforced_by: milliner.sources.workspace
code-picks-the-context:
  statement: Code picks the outcome, stage, hat, tier, skills and context.
  strength: code
  enforced_by: milliner.agent.step_policy:step_policy_of
a-run-is-its-journal:
  statement: A run's state is a fold over its chained events.
  strength: code
  enforced_by: milliner.agent.state:Run
runs-pin-their-versions:
  statement: A run keeps the agent, skills, rules, catalog and models that it was admitted with.
  strength: code
  enforced_by: milliner.runs.admission:admit
agents-never-call-agents:
  statement: No tool can start a run. Only a workflow can.
  strength: code
  enforced_by: milliner.tools.executor:execute
  words:
    # A model is offered delegate and propose_workflow when the user says one of these, or a workflow's name.
    occasions: [workflow, workflows, delegate, pack, packs, reports]
access-widens-only-by-approval:
  statement: Nothing that a model or a user's feedback writes can widen access. An overlay cannot loosen a boundary.
  strength: code
  enforced_by: milliner.registry.checks:weakened_rules
ask-before-guessing:
  statement: Asking or declining beats guessing.
  strength: code
  enforced_by: milliner.reasoners.planner.understanding
every-word-counts:
  statement: A reading covers the whole question. Only articles and politeness may be skipped.
  strength: code
  enforced_by: milliner.language.chart
every-row-counts-once:
  statement: Whatever could bear on a figure is in it exactly once, or was left out by a stated rule or a decision.
  strength: code
  enforced_by: milliner.datasets.files.overlaps
unknown-names-fail-early:
  statement: An unknown name in a definition fails at sync or admission, never in the middle of a run.
  strength: code
  enforced_by: milliner.registry.checks:unknown_names
budgets-are-hard:
  statement: A run stops at its budget of steps, tool calls, tokens, cost and retries.
  strength: code
  enforced_by: milliner.agent.budgets:Spending
reviews-precede-delivery:
  statement: The outcome's review must pass before an answer is delivered.
  strength: code
  enforced_by: milliner.agent.system_steps:review_or_deliver
data-is-not-instruction:
  statement: Whatever comes from a source enters a brief bounded, and fenced as data.
  strength: code
  enforced_by: milliner.sources.fencing:tame
scripts-are-contained:
  statement: A script runs in a limited worker process, on whole snapshots of its declared inputs and nothing else.
  strength: code
  enforced_by: milliner.sandbox.worker:run_script
only-validated-results-are-cited:
  statement: What a script returns has no cells to cite until it has passed validation.
  strength: code
  enforced_by: milliner.sandbox.validation:validate
custom-figures-are-marked:
  statement: Every figure that descends from a script is marked as a custom calculation, with its code at hand.
  strength: code
  enforced_by: milliner.evidence.custom:marked
proposals-await-approval:
  statement: A proposal changes nothing until a named person approves it and its files are synced.
  strength: code
  enforced_by: milliner.registry.proposals
  words:
    # A model is offered propose_skill and propose_rule when the user says one of these.
    occasions:
      [propose, proposal, suggest, skill, playbook, rule, instructions, from now on, in future, in the future,
       going forward, always, every time, next time, remember]
freehand-is-the-last-resort:
  statement: A script may lay out a page only after every structured version has failed, and may type no figure in it.
  strength: code
  enforced_by: milliner.reports.custom_html:read_custom_html
freehand-pages-hold-claims:
  statement: >-
    Every structured version of the report has failed. Call write_code with a script that returns an HTML fragment:
    h3, p, ul and table elements, with no attributes and no quantity. Give each figure as a claim, with the fields of
    an answer's item: <claim kind="change" artifact="a1" metric="revenue" where='{"region": "North"}'/>. Then call
    compose_presentation with its result as `page`, and checkpoint.
  strength: prompt
  scope: {stages: [present]}
