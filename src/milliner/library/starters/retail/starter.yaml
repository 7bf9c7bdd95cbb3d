signs: [store, shop, sku, basket, footfall]
terms: {ATV: average order value, UPT: units per order, basket size: units per order}
