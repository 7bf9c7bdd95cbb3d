runs-see-only-what-access-allows:
  statement: A run's tables hold only the rows and columns that its user may see, before any tool or catalog reads them.
  strength: code
  enforced_by: milliner.semantic.session:DataSession
