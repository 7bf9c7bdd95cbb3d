concepts:
  footfall: {label: Footfall, unit: count, polarity: up, words: [footfall, visitors, visits]}
  units_per_order: {label: Units per order, unit: number, polarity: up, words: [units per order, items per order]}
  conversion_rate: {label: Conversion rate, unit: ratio, polarity: up, words: [conversion rate, conversion]}
recipes:
  - concept: units_per_order
    formula: "{quantity} / {orders}"
    assumption: Units per order is {quantity} divided by {orders}.
  - concept: conversion_rate
    formula: "{orders} / {footfall}"
    across: true
    assumption: Conversion rate is {orders} divided by {footfall}.
