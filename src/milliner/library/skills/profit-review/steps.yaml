steps:
  - name: revenue
    agent: revenue-analyst
    run: why
    ask: why did revenue change in $period
  - name: costs
    agent: cost-analyst
    run: why
    ask: why did costs change in $period
  - name: review
    tool: answer
    with:
      items: [$revenue.findings, $costs.findings]
