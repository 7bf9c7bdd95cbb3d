# Subscription, sales, marketing, purchasing and staff metrics. Each attaches to a table that has its ingredients.
concepts:
  mrr: {label: MRR, polarity: up, aggregate: closing, words: [mrr, monthly recurring revenue]}
  arr: {label: ARR, polarity: up, aggregate: closing, words: [arr, annual recurring revenue, annual run rate]}
  active_subscriptions: {label: Active subscriptions, unit: count, polarity: up, aggregate: closing, words: [active subscriptions, live subscriptions]}
  subscribers: {label: Subscribers, unit: count, polarity: up, aggregate: closing, words: [subscribers, active subscribers, paying customers]}
  arpa: {label: MRR per customer, aggregate: avg, polarity: up, words: [arpa, arpu, mrr per customer, average revenue per account]}
  opening_mrr: {label: Opening MRR, polarity: up, aggregate: opening, words: [opening mrr, starting mrr, beginning mrr]}
  new_mrr: {label: New MRR, polarity: up, words: [new mrr, new business mrr]}
  expansion_mrr: {label: Expansion MRR, polarity: up, words: [expansion mrr, upgrade mrr, upsell mrr]}
  contraction_mrr: {label: Contraction MRR, polarity: down, words: [contraction mrr, downgrade mrr]}
  churned_mrr: {label: Churned MRR, polarity: down, words: [churned mrr, churn mrr, lost mrr, mrr churn]}
  net_new_mrr: {label: Net new MRR, polarity: up, words: [net new mrr, net mrr movement]}
  new_subscribers: {label: New subscribers, unit: count, polarity: up, words: [new subscribers, new logos]}
  churned_customers: {label: Churned customers, unit: count, polarity: down, words: [churned customers, churned subscribers, lost logos]}
  churn_rate: {label: Churn rate, unit: ratio, aggregate: avg, polarity: down, words: [churn rate, customer churn rate, logo churn, logo churn rate]}
  retention_rate: {label: Retention rate, unit: ratio, aggregate: avg, polarity: up, words: [retention rate, customer retention, customer retention rate, logo retention]}
  revenue_churn_rate: {label: Revenue churn rate, unit: ratio, aggregate: avg, polarity: down, words: [revenue churn, revenue churn rate, mrr churn rate, gross revenue churn]}
  net_revenue_retention: {label: Net revenue retention, unit: ratio, aggregate: avg, polarity: up, words: [net revenue retention, nrr, net dollar retention, ndr, net retention]}
  gross_revenue_retention: {label: Gross revenue retention, unit: ratio, aggregate: avg, polarity: up, words: [gross revenue retention, grr, gross dollar retention, gross retention]}

  deals_won: {label: Deals won, unit: count, polarity: up, words: [deals won, won deals, wins, opportunities won]}
  deals_closed: {label: Deals closed, unit: count, words: [deals closed, closed deals]}
  won_value: {label: Won value, polarity: up, words: [won value, value won, won amount, won revenue, won business, closed won value, value of won deals]}
  win_rate: {label: Win rate, unit: ratio, aggregate: avg, polarity: up, words: [win rate, close rate, win ratio]}
  pipeline: {label: Open pipeline, polarity: up, words: [open pipeline, pipeline value]}
  weighted_pipeline: {label: Weighted pipeline, polarity: up, words: [weighted pipeline]}
  average_deal_size: {label: Average deal size, aggregate: avg, polarity: up, words: [average deal size, average deal value]}
  sales_cycle: {label: Sales cycle in days, unit: number, aggregate: avg, polarity: down, words: [sales cycle, sales cycle length]}
  orders_returned: {label: Orders returned, unit: count, polarity: down}
  return_rate: {label: Return rate, unit: ratio, aggregate: avg, polarity: down, words: [return rate, returns rate]}
  orders_cancelled: {label: Orders cancelled, unit: count, polarity: down}
  cancellation_rate: {label: Cancellation rate, unit: ratio, aggregate: avg, polarity: down, words: [cancellation rate, cancel rate]}

  click_through_rate: {label: Click-through rate, unit: ratio, aggregate: avg, polarity: up, words: [click through rate, clickthrough rate, ctr]}
  cost_per_click: {label: Cost per click, aggregate: avg, polarity: down, words: [cost per click, cpc]}
  cost_per_thousand: {label: Cost per thousand impressions, aggregate: avg, polarity: down, words: [cpm, cost per mille, cost per thousand impressions]}
  leads_converted: {label: Number converted, unit: count, polarity: up}
  conversion_rate: {label: Conversion rate, unit: ratio, aggregate: avg, polarity: up, words: [conversion rate, cvr]}
  cost_per_conversion: {label: Cost per conversion, aggregate: avg, polarity: down, words: [cost per conversion, cost per acquisition, cpa]}
  cost_per_lead: {label: Cost per lead, aggregate: avg, polarity: down, words: [cost per lead, cpl]}
  return_on_ad_spend: {label: Return on ad spend, unit: number, aggregate: avg, polarity: up, words: [return on ad spend, roas]}
  open_rate: {label: Open rate, unit: ratio, aggregate: avg, polarity: up, words: [open rate]}
  bounce_rate: {label: Bounce rate, unit: ratio, aggregate: avg, polarity: down, words: [bounce rate]}

  on_time_deliveries: {label: On-time deliveries, unit: count, polarity: up, words: [on time deliveries]}
  late_deliveries: {label: Late deliveries, unit: count, polarity: down, words: [late deliveries]}
  on_time_rate: {label: On-time delivery rate, unit: ratio, aggregate: avg, polarity: up, words: [on time delivery rate, on time rate, on time delivery, otd]}
  delivery_time: {label: Days to delivery, unit: number, aggregate: avg, polarity: down, words: [days to delivery, actual lead time]}
  fill_rate: {label: Fill rate, unit: ratio, aggregate: avg, polarity: up, words: [fill rate]}
  defect_rate: {label: Defect rate, unit: ratio, aggregate: avg, polarity: down, words: [defect rate, reject rate]}

  hires: {label: Hires, unit: count, words: [hires, new hires, joiners]}
  leavers: {label: Leavers, unit: count, polarity: down, words: [leavers, terminations]}
  attrition_rate: {label: Attrition rate, unit: ratio, aggregate: avg, polarity: down, words: [attrition rate, staff turnover, employee turnover, turnover rate, staff turnover rate]}

ingredients:
  subscriber:
    keys: [customer id, account id, client id, subscriber id, company id, customer number, customer, account, client, subscriber, company,
      customer name, account name, client name, company name, user id]
  monthly_fee: {numbers: [mrr, monthly recurring revenue, mrr amount, monthly fee, monthly price, monthly amount, monthly charge, monthly rate]}
  annual_fee: {numbers: [arr, annual recurring revenue, arr amount, annual fee, acv, annual contract value, annual value]}
  billed: {numbers: [amount, plan amount, recurring amount, billing amount, fee]}
  seat_price: {numbers: [unit amount, unit price, price, plan price, price per seat]}
  seats: {numbers: [quantity, qty, seats, licences, licenses]}
  intervals: {numbers: [interval count]}
  bills_a_year:
    label: Bills a year
    keys: [interval, billing interval, plan interval, billing period, billing cycle, billing frequency, frequency, billing term]
    scale:
      "365": [day, daily]
      "52": [week, weekly]
      "12": [month, monthly]
      "4": [quarter, quarterly]
      "2": [half yearly, semiannual, semi annual, semi annually]
      "1": [year, yearly, annual, annually]
  unpaying: {members: [trial, trialing, trialling, in trial, free trial, incomplete, incomplete expired], flags: [is trial, trial]}
  starts:
    dates: [start date, start, started, started at, started on, starts, subscription start, subscription start date, contract start,
      contract start date, signup date, sign up date, activated, activated at, activation date, subscribed at]
  ends:
    dates: [churn date, churned at, churned on, ended, ended at, ended on, end date, end, ends, cancel date, cancellation date, cancelled at,
      canceled at, cancelled on, canceled on, cancelled date, canceled date, subscription end, subscription end date, contract end, contract end date]
  snapshot: {dates: [month, period, snapshot date, snapshot month, as of, as of date, as at, billing month, report month, month end, date]}
  churned: {flags: [churn, churned, is churned, has churned, churn flag, churn label, exited], members: [churned, churned customer, attrited customer]}

  won: {members: [won, closed won, deal won]}
  lost: {members: [lost, closed lost, deal lost]}
  deal_value: {numbers: [amount, deal value, deal amount, deal size, value, opportunity amount, opportunity value, expected revenue, close value]}
  probability: {numbers: [probability, win probability, probability percent, likelihood], fraction: true}
  created: {dates: [created date, create date, created, created at, created on, date created, open date, opened, engage date]}
  closed: {dates: [close date, closed date, closed, closed at, closed on, date closed]}
  order_key: {keys: [order id, order number, order no, order]}
  returned: {flags: [returned, is returned], members: [returned]}
  cancelled: {flags: [cancelled, canceled, is cancelled, is canceled], members: [cancelled, canceled]}

  impressions: {numbers: [impressions, impr]}
  clicks: {numbers: [clicks, link clicks]}
  ad_spend: {numbers: [ad spend, spend, spent, amount spent, media spend, ad cost, cost]}
  ad_cost: {numbers: [cost]}
  conversions: {numbers: [conversions, total conversions, purchases]}
  leads: {numbers: [leads]}
  ad_revenue: {numbers: [conversion value, conv value, attributed revenue, purchase value, revenue]}
  sessions: {numbers: [sessions, visits]}
  bounces: {numbers: [bounces]}
  emails_delivered: {numbers: [emails delivered, delivered]}
  opens: {numbers: [unique opens, opens, emails opened]}
  converted: {flags: [converted, is converted], members: [converted]}

  ordered: {dates: [order date, ordered, ordered at, ordered on, date ordered, po date, purchase date]}
  promised:
    dates: [expected delivery date, expected delivery, promised date, promised delivery date, promise date, estimated delivery date,
      delivery due date, expected date, expected receipt date]
  delivered:
    dates: [actual delivery date, actual delivery, delivered date, delivery date, delivered, delivered at, delivered on, received date,
      date received, received on, received at, goods receipt date]
  units_ordered: {numbers: [quantity ordered, qty ordered, ordered quantity, ordered qty, units ordered]}
  units_received: {numbers: [quantity received, qty received, received quantity, received qty, units received, quantity delivered]}
  units_produced: {numbers: [units produced, produced units, quantity produced, produced quantity, units made]}
  units_rejected: {numbers: [quantity rejected, qty rejected, rejected quantity, rejected qty, defective units, defects, units rejected]}

  employee: {keys: [employee id, employee number, employee no, emp id, staff id, staff number, employee, employee name]}
  hired: {dates: [hire date, hired, hired on, hired at, date hired, date of hire, hiring date, date of joining, employment start date]}
  left:
    dates: [termination date, terminated, terminated on, term date, date of termination, leaving date, leave date, left on, date left,
      exit date, separation date, employment end date]
  pay: {numbers: [salary, annual salary, base salary, base pay, hourly rate, wage]}
  departed: {flags: [attrition, attrition flag, terminated, has left, left company], members: [attrited, attrited employee]}

kpis:
  # A row for each contract, from its start to its end.
  - concept: mrr
    formula: open_at(sum([monthly_fee]), [starts], [ends])
    without: [unpaying]
    needs: [subscriber]
    unless: [snapshot, employee]
    replaces: true
    assumption: MRR is the [monthly_fee] of the rows between their [starts] and their [ends].
  - concept: mrr
    formula: open_at(sum([annual_fee] / 12), [starts], [ends])
    without: [unpaying]
    needs: [subscriber]
    unless: [snapshot, employee]
    assumption: MRR is a twelfth of the [annual_fee] of the rows between their [starts] and their [ends].
  - concept: mrr
    formula: open_at(sum([billed] * [seats] * [bills_a_year] / [intervals] / 12), [starts], [ends])
    without: [unpaying]
    needs: [subscriber]
    assumption: MRR is [billed] × [seats], as a monthly amount, for the rows between their [starts] and their [ends].
  - concept: mrr
    formula: open_at(sum([seat_price] * [seats] * [bills_a_year] / 12), [starts], [ends])
    without: [unpaying]
    needs: [subscriber]
    unless: [billed, intervals]
    assumption: MRR is [seat_price] × [seats], as a monthly amount, for the rows between their [starts] and their [ends].
  - concept: mrr
    formula: open_at(sum([billed] * [bills_a_year] / 12), [starts], [ends])
    without: [unpaying]
    needs: [subscriber]
    unless: [intervals]
    assumption: MRR is [billed] as a monthly amount, for the rows between their [starts] and their [ends].
  - concept: mrr
    formula: open_at(sum([seat_price] * [bills_a_year] / 12), [starts], [ends])
    without: [unpaying]
    needs: [subscriber]
    unless: [intervals]
    assumption: MRR is [seat_price] as a monthly amount, for the rows between their [starts] and their [ends].
  - concept: arr
    formula: open_at(sum([annual_fee]), [starts], [ends])
    without: [unpaying]
    needs: [subscriber]
    unless: [snapshot, employee]
    replaces: true
    assumption: ARR is the [annual_fee] of the rows between their [starts] and their [ends].
  - {concept: active_subscriptions, formula: "open_at(count([rows]), [starts], [ends])", without: [unpaying], needs: [monthly_fee], unless: [snapshot, employee]}
  - {concept: active_subscriptions, formula: "open_at(count([rows]), [starts], [ends])", without: [unpaying], needs: [annual_fee], unless: [snapshot, employee]}
  - {concept: active_subscriptions, formula: "open_at(count([rows]), [starts], [ends])", without: [unpaying], needs: [bills_a_year, subscriber]}
  # A row for each customer and month has its MRR as a column already.
  - concept: mrr
    formula: closing([annual_fee] / 12)
    needs: [snapshot, subscriber]
    assumption: MRR is a twelfth of the closing [annual_fee].
  - {concept: arr, formula: "{mrr} * 12", assumption: ARR is twelve times the closing MRR.}
  - {concept: opening_mrr, formula: "movement({mrr}, [subscriber], opening)"}
  - concept: new_mrr
    formula: movement({mrr}, [subscriber], new)
    assumption: New MRR is that of each [subscriber] with none the month before, added up month by month. One that comes back is new.
  - concept: expansion_mrr
    formula: movement({mrr}, [subscriber], expansion)
    assumption: Expansion MRR is each continuing [subscriber]'s rise on the month before, added up month by month.
  - concept: contraction_mrr
    formula: movement({mrr}, [subscriber], contraction)
    assumption: Contraction MRR is each continuing [subscriber]'s fall on the month before, added up month by month.
  - concept: churned_mrr
    formula: movement({mrr}, [subscriber], churn)
    assumption: Churned MRR is what each [subscriber] had the month before having none, added up month by month.
  - {concept: net_new_mrr, formula: "{new_mrr} + {expansion_mrr} - {contraction_mrr} - {churned_mrr}"}
  - {concept: new_subscribers, formula: "movement({mrr}, [subscriber], joined)"}
  - {concept: subscribers, formula: "movement({mrr}, [subscriber], holders)"}
  - {concept: arpa, formula: "{mrr} / {subscribers}"}
  - concept: churned_customers
    formula: movement({mrr}, [subscriber], left)
    assumption: A [subscriber] churns in the month in which its MRR falls to nothing.
  - concept: churn_rate
    formula: movement({mrr}, [subscriber], lost) / movement({mrr}, [subscriber], members)
    assumption: Churn rate is the share of the customers at the start of the period who have no MRR at its end.
  - concept: net_revenue_retention
    formula: movement({mrr}, [subscriber], retained) / {opening_mrr}
    assumption: Net revenue retention is the closing MRR of the customers at the start of the period, over their opening MRR.
  - concept: revenue_churn_rate
    formula: movement({mrr}, [subscriber], shortfall) / {opening_mrr}
    assumption: Revenue churn is the MRR that the opening customers gave up or cut by the end of the period, over their opening MRR.
  - {concept: gross_revenue_retention, formula: "1 - {revenue_churn_rate}"}
  # A row for each customer, which says whether it has churned.
  - {concept: churned_customers, formula: "count([rows])", where: [churned], unless: [snapshot], assumption: "A customer has churned if [churned]."}
  - {concept: churn_rate, formula: "{churned_customers} / count([rows])", needs: [churned], unless: [snapshot], assumption: "Churn rate is the share of rows in which [churned]."}
  - {concept: retention_rate, formula: "1 - {churn_rate}"}

  - {concept: deals_won, formula: "dated(count([rows]), [closed])", where: [won], needs: [lost], assumption: "A deal is won if [won], and counts on its [closed]."}
  - {concept: deals_won, formula: "count([rows])", where: [won], needs: [lost], assumption: "A deal is won if [won]."}
  - {concept: won_value, formula: "dated(sum([deal_value]), [closed])", where: [won], needs: [lost], assumption: "Won value is the [deal_value] of won deals, on their [closed]."}
  - {concept: won_value, formula: "sum([deal_value])", where: [won], needs: [lost], assumption: "Won value is the [deal_value] of won deals."}
  - {concept: deals_closed, formula: "dated(count([rows]), [closed])", where: [won or lost]}
  - {concept: deals_closed, formula: "count([rows])", where: [won or lost]}
  - {concept: win_rate, formula: "{deals_won} / {deals_closed}", assumption: Win rate is deals won over deals won or lost. Open deals are left out.}
  - {concept: pipeline, formula: "sum([deal_value])", where: [not won, not lost], assumption: "Open pipeline is the [deal_value] of deals that are neither won nor lost."}
  - concept: weighted_pipeline
    formula: sum([deal_value] * [probability])
    where: [not won, not lost]
    assumption: Weighted pipeline is [deal_value] × [probability], for deals that are neither won nor lost.
  - {concept: average_deal_size, formula: "dated(avg([deal_value]), [closed])", where: [won], needs: [lost], assumption: "Average deal size is the mean [deal_value] of won deals."}
  - {concept: average_deal_size, formula: "avg([deal_value])", where: [won], needs: [lost], assumption: "Average deal size is the mean [deal_value] of won deals."}
  - concept: sales_cycle
    formula: dated(avg(days([closed], [created])), [closed])
    where: [won]
    needs: [lost]
    assumption: The sales cycle is the mean number of days from [created] to [closed], for won deals.
  - {concept: orders_returned, formula: "distinct([order_key], [rows])", where: [returned]}
  - {concept: return_rate, formula: "{orders_returned} / distinct([order_key], [rows])", assumption: "Return rate is the share of orders in which [returned]."}
  - {concept: orders_cancelled, formula: "distinct([order_key], [rows])", where: [cancelled]}
  - {concept: cancellation_rate, formula: "{orders_cancelled} / distinct([order_key], [rows])", assumption: "Cancellation rate is the share of orders in which [cancelled]."}

  # An export's own rate columns are per row, and their average is not the rate of the whole.
  - {concept: click_through_rate, formula: "sum([clicks]) / sum([impressions])", replaces: true, assumption: "Click-through rate is [clicks] over [impressions]."}
  - {concept: spend, formula: "sum([ad_spend])", needs: [clicks], unless: [ad_cost], assumption: "Spend is taken to be [ad_spend]."}
  - {concept: cost_per_click, formula: "sum([ad_spend]) / sum([clicks])", replaces: true, assumption: "Cost per click is [ad_spend] over [clicks]."}
  - {concept: cost_per_thousand, formula: "sum([ad_spend]) * 1000 / sum([impressions])", replaces: true}
  - {concept: conversion_rate, formula: "sum([conversions]) / sum([clicks])", unless: [sessions], replaces: true, assumption: "Conversion rate is [conversions] over [clicks]."}
  - {concept: conversion_rate, formula: "sum([conversions]) / sum([sessions])", replaces: true, assumption: "Conversion rate is [conversions] over [sessions]."}
  - {concept: leads_converted, formula: "count([rows])", where: [converted]}
  - {concept: conversion_rate, formula: "{leads_converted} / count([rows])", assumption: "Conversion rate is the share of rows in which [converted]."}
  - {concept: cost_per_conversion, formula: "sum([ad_spend]) / sum([conversions])", needs: [clicks], replaces: true, assumption: "Cost per conversion is [ad_spend] over [conversions]."}
  - {concept: cost_per_lead, formula: "sum([ad_spend]) / sum([leads])", replaces: true, assumption: "Cost per lead is [ad_spend] over [leads]."}
  - {concept: return_on_ad_spend, formula: "sum([ad_revenue]) / sum([ad_spend])", needs: [clicks], replaces: true, assumption: "Return on ad spend is [ad_revenue] over [ad_spend]."}
  - {concept: open_rate, formula: "sum([opens]) / sum([emails_delivered])", replaces: true, assumption: "Open rate is [opens] over [emails_delivered]."}
  - {concept: bounce_rate, formula: "sum([bounces]) / sum([sessions])", replaces: true, assumption: "Bounce rate is [bounces] over [sessions]."}

  - {concept: on_time_deliveries, formula: "count([rows])", where: [delivered by promised], assumption: "A delivery is on time if its [delivered] is no later than its [promised]."}
  - {concept: late_deliveries, formula: "count([rows])", where: [delivered after promised], assumption: "A delivery is late if its [delivered] is after its [promised]."}
  - {concept: on_time_rate, formula: "{on_time_deliveries} / ({on_time_deliveries} + {late_deliveries})", assumption: What has not been delivered is left out of the on-time rate.}
  - {concept: delivery_time, formula: "avg(days([delivered], [ordered]))", assumption: "Days to delivery is the mean from [ordered] to [delivered]."}
  - {concept: fill_rate, formula: "sum([units_received]) / sum([units_ordered])", replaces: true, assumption: "Fill rate is [units_received] over [units_ordered]."}
  - {concept: defect_rate, formula: "sum([units_rejected]) / sum([units_received])", replaces: true, assumption: "Defect rate is [units_rejected] over [units_received]."}
  - {concept: defect_rate, formula: "sum([units_rejected]) / sum([units_produced])", replaces: true, assumption: "Defect rate is [units_rejected] over [units_produced]."}

  - {concept: headcount, formula: "open_at(count([rows]), [hired], [left])", unless: [snapshot], assumption: "Headcount is those between their [hired] and their [left]."}
  - {concept: headcount, formula: "open_at(count([rows]), [hired], [ends])", unless: [snapshot], assumption: "Headcount is those between their [hired] and their [ends]."}
  - {concept: headcount, formula: "open_at(count([rows]), [starts], [left])", unless: [snapshot], needs: [employee], assumption: "Headcount is those between their [starts] and their [left]."}
  - {concept: headcount, formula: "open_at(count([rows]), [starts], [ends])", unless: [snapshot, subscriber], needs: [employee, pay], assumption: "Headcount is those between their [starts] and their [ends]."}
  - {concept: hires, formula: "dated(count([rows]), [hired])", unless: [snapshot]}
  - {concept: hires, formula: "dated(count([rows]), [starts])", unless: [snapshot, subscriber], needs: [employee, pay]}
  - {concept: leavers, formula: "dated(count([left]), [left])", unless: [snapshot, subscriber]}
  - {concept: leavers, formula: "dated(count([ends]), [ends])", unless: [snapshot, subscriber], needs: [employee, pay]}
  - concept: attrition_rate
    formula: "{leavers} / ((movement({headcount}, [employee], opening) + {headcount}) / 2)"
    assumption: Attrition rate is the period's leavers over the mean of its opening and closing headcount.
  - {concept: leavers, formula: "count([rows])", where: [departed], unless: [snapshot], assumption: "An employee has left if [departed]."}
  - {concept: attrition_rate, formula: "{leavers} / count([rows])", needs: [departed], unless: [snapshot], assumption: "Attrition rate is the share of rows in which [departed]."}
  - {concept: attrition_rate, formula: "{churn_rate}", needs: [churned], assumption: Attrition rate is the churn rate.}
