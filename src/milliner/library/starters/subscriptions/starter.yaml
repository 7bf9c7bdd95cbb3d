signs: [mrr, subscription, subscriptions, churn]
terms: {run rate: annual recurring revenue, logos: customers}
