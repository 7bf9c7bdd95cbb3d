signs: [ledger, receivables, payables, operating expenses, cash]
terms: {GP: gross profit, GM: gross margin, PY: last year, LY: last year}
