"""Which days a query takes, which of them the data covers, and how SQL says so."""
