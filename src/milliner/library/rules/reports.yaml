stages-cannot-be-skipped:
  statement: A report leaves a stage only through that stage's exit check, and keeps the scope that intake settled.
  strength: code
  enforced_by: milliner.reports.stages.progress:Progress

kpis-are-governed:
  statement: A custom calculation cannot fill a KPI.
  strength: gate
  scope: {tools: [compose_pack]}
  enforced_by: milliner.reports.tools.layouts:kpis_are_governed
layouts-come-from-the-pack:
  statement: A layout places only the pack's own KPIs, findings, charts and tables.
  strength: gate
  scope: {tools: [propose_layout]}
  enforced_by: milliner.reports.tools.layouts:layouts_come_from_the_pack
charts-are-never-empty:
  statement: A layout places no empty chart. One that is dropped is disclosed.
  strength: gate
  scope: {tools: [propose_layout]}
  enforced_by: milliner.reports.tools.layouts:charts_are_never_empty

# The exit check of each stage.
intake-settles-the-scope:
  statement: A report has a period, an audience and a metric.
  strength: gate
  scope: {stages: [intake], tools: [checkpoint]}
  enforced_by: milliner.reports.tools.exits:intake_settles_the_scope
sources-respond:
  statement: At least one source responds with rows.
  strength: gate
  scope: {stages: [discovery], tools: [checkpoint]}
  enforced_by: milliner.reports.tools.exits:sources_respond
sections-are-planned:
  statement: Each section is planned, or recorded as a gap.
  strength: gate
  scope: {stages: [plan], tools: [checkpoint]}
  enforced_by: milliner.reports.tools.exits:sections_are_planned
sections-have-evidence:
  statement: Each planned section has evidence, or is recorded as a gap.
  strength: gate
  scope: {stages: [extract], tools: [checkpoint]}
  enforced_by: milliner.reports.tools.exits:sections_have_evidence
movements-are-decomposed:
  statement: Each material movement is decomposed before it is narrated.
  strength: gate
  scope: {stages: [derive], tools: [checkpoint]}
  enforced_by: milliner.reports.tools.exits:movements_are_decomposed
findings-cite-evidence:
  statement: Each finding cites evidence, and no KPI shows a material movement that was not decomposed.
  strength: gate
  scope: {stages: [narrate], tools: [checkpoint]}
  enforced_by: milliner.reports.tools.exits:findings_cite_evidence
reports-have-a-structure:
  statement: A report has tabs, each with its own title and its own blocks.
  strength: gate
  scope: {stages: [assemble], tools: [checkpoint]}
  enforced_by: milliner.reports.tools.exits:reports_have_a_structure
reports-are-not-hollow:
  statement: A report has a KPI, something said, and a chart or a table.
  strength: gate
  scope: {stages: [quality], tools: [checkpoint]}
  enforced_by: milliner.reports.tools.exits:reports_are_not_hollow
reports-pass-review:
  statement: The guardian's and the critic's reviews of the laid-out report have passed.
  strength: gate
  scope: {stages: [quality], tools: [checkpoint]}
  enforced_by: milliner.reports.tools.exits:reports_pass_review
recovery-escalates:
  statement: Each failure is met with a further strategy, until none is left.
  strength: gate
  scope: {stages: [recover], tools: [checkpoint]}
  enforced_by: milliner.reports.tools.exits:recovery_escalates
pages-keep-the-host-contract:
  statement: A page reports its height, obeys its host, loads nothing and adds no chrome.
  strength: gate
  scope: {stages: [present], tools: [checkpoint]}
  enforced_by: milliner.reports.tools.exits:pages_keep_the_host_contract
painted-figures-match-the-pack:
  statement: Every figure, chart and table in the rendered file is the pack's.
  strength: gate
  scope: {stages: [verify], tools: [checkpoint]}
  enforced_by: milliner.reports.tools.exits:painted_figures_match_the_pack
