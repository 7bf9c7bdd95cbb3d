concepts:
  mrr: {label: MRR, polarity: up, aggregate: closing, words: [mrr, monthly recurring revenue]}
  arr: {label: ARR, polarity: up, aggregate: closing, words: [arr, annual recurring revenue]}
recipes:
  - concept: arr
    formula: "{mrr} * 12"
    assumption: ARR is twelve times the closing {mrr}.
