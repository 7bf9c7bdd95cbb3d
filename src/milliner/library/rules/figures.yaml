names-come-from-catalog:
  statement: A query uses only the catalog's names, and only values that the data holds.
  strength: code
  enforced_by: milliner.semantic.compiler.binding.names
joins-never-multiply:
  statement: No join repeats the rows of a measure.
  strength: code
  enforced_by: milliner.semantic.compiler.select.from_clause
ratios-are-recomputed:
  statement: A ratio is worked out from its parts at every level, never averaged.
  strength: code
  enforced_by: milliner.semantic.compiler.execution.cells
missing-is-not-zero:
  statement: A period with no rows has no figure.
  strength: code
  enforced_by: milliner.semantic.compiler.time.missing_periods
currencies-stay-apart:
  statement: Amounts in different currencies are converted or split, never summed.
  strength: code
  enforced_by: milliner.semantic.compiler.facts.currencies
units-must-agree:
  statement: Only like is added to, or compared with, like.
  strength: code
  enforced_by: milliner.tools.derive
claims-cite-evidence:
  statement: Every claim points at cells or passages that the run has stored.
  strength: code
  enforced_by: milliner.tools.answer
gaps-cannot-be-removed:
  statement: An answer discloses every gap of the evidence that it rests on.
  strength: code
  enforced_by: milliner.tools.answer:known_notes

thresholds-come-from-the-user:
  statement: A number in a model's filter or what-if comes from the request or from the evidence.
  strength: gate
  scope: {tools: [query, explain_change]}
  enforced_by: milliner.tools.gates.values:thresholds_come_from_the_user
  words:
    {"2": [two, twice, both, couple, double, doubled, half, halved], "3": [three, third, triple, tripled], "4": [four, quarter], "5": [five], "6": [six], "7": [seven], "8": [eight],
     "9": [nine], "10": [ten, tenth, decile], "11": [eleven], "12": [twelve, dozen], "15": [fifteen], "20": [twenty, fifth], "30": [thirty],
     "40": [forty], "50": [fifty, half, halved], "80": [eighty, pareto], "90": [ninety], "100": [hundred], "1000": [thousand], "1000000": [million],
     "0.25": [a quarter of, one quarter, by a quarter], "25": [a quarter of, one quarter, by a quarter, quartile],
     "0.75": [three quarters], "75": [three quarters, quartile], "60": [sixty, three fifths], "70": [seventy],
     "0.4": [two fifths], "0.8": [four fifths], "1.5": [one and a half],
     # Units of time, each by its length, so that "an hour" may be 60 of a field in minutes.
     1 second: [second, sec], 60 second: [minute, min], 3600 second: [hour, hr], 86400 second: [day],
     604800 second: [week], 1209600 second: [fortnight], 2592000 second: [month], 31536000 second: [year],
     1 month: [month], 3 month: [quarter], 12 month: [year],
     one: [a, an, one, first], half: [half a, half an]}
parts-sum-to-the-whole:
  statement: The lines of an additive metric sum to its total.
  strength: gate
  scope: {review: consistency}
  enforced_by: milliner.tools.gates.reviews:parts_sum_to_the_whole
sources-hold-still:
  statement: The figures of one answer come from one state of each source.
  strength: gate
  scope: {review: consistency}
  enforced_by: milliner.tools.gates.reviews:sources_hold_still
  on_violation: disclose
answers-rest-on-evidence:
  statement: An answer makes at least one claim, or else it declines.
  strength: gate
  scope: {review: consistency}
  enforced_by: milliner.tools.gates.reviews:answers_rest_on_evidence
explanations-name-the-driver:
  statement: A movement that was decomposed is delivered with its driver.
  strength: gate
  scope: {review: output}
  enforced_by: milliner.tools.gates.reviews:explanations_name_the_driver
