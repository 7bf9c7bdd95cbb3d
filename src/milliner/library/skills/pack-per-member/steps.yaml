fillers: [then a summary, and then a summary, and a summary, with a summary]
steps:
  - name: members
    tool: query
    with: {metrics: [$lead], dimensions: [$by], period: $period}
  - name: packs
    run: pack
    ask: Build the management pack
    each: members
  - name: summary
    tool: answer
    with:
      items:
        - {kind: level, artifact: $members}
        - $packs.findings
        - {kind: table, artifact: $packs}
