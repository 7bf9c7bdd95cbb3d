concepts:
  working_capital: {label: Working capital, words: [working capital, trade working capital]}
  overhead_ratio: {label: Overhead ratio, unit: ratio, polarity: down, words: [overhead ratio, opex ratio]}
recipes:
  - concept: working_capital
    formula: "{receivables} + {inventory} - {payables}"
    assumption: Working capital is {receivables} plus {inventory}, less {payables}.
  - concept: overhead_ratio
    formula: "{operating_expenses} / {revenue}"
    assumption: Overhead ratio is {operating_expenses} divided by {revenue}.
