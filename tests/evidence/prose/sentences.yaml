# Model-written sentences about the firm of test_sentences.py. A slot is {artifact[.metric][:member][/member][!column]}.
#
# Revenue    Q1      Q2     Cost   Q1    Q2    Budget Q2      Month  Jan   Feb   Mar   Apr   May  Jun
# North    1,000   1,010           600   600     1,100        2025 1,000 2,000   800 1,010 1,200  808
# South    2,000   1,200           900   900     1,500        North and South sell Quinces; East and West, Medlars.
# East       500     505           400   400       400        Ada buys in North, Bob in South, Cy in East and West.
# West       300     303           100   100       300
# All      3,800   3,018         2,000 2,000     3,300
queries:
  all: {metrics: [revenue, cost], dimensions: [region]}
  q2: {metrics: [revenue, cost], dimensions: [region], period: 2025-Q2, compare: prior_period}
  months: {metrics: [revenue], grain: month, period: 2025-01-01..2025-06-30}
  plan: {metrics: [revenue], dimensions: [region], period: 2025-Q2, compare: budget}
  split: {metrics: [revenue], dimensions: [region], grain: quarter}
  top: {metrics: [revenue], dimensions: [customer], limit: 2}
  quinces: {metrics: [revenue, count(sales)], filters: [{field: product, values: [Quinces]}], period: 2025-Q1}
  rest: {metrics: [revenue], filters: [{field: region, op: is_not, values: [South]}]}
  big: {metrics: [count(sales)], filters: [{field: revenue, op: gt, values: [1100]}]}
  gap:
    define:
    - {name: s, formula: revenue, filters: [{field: region, values: [South]}]}
    - {name: n, formula: revenue, filters: [{field: region, values: [North]}]}
    - {name: lead, formula: s - n, label: Gap in revenue}
    metrics: [s, n, lead]
  growth:
    define:
    - {name: q1, formula: revenue, period: 2025-Q1}
    - {name: q2, formula: revenue, period: 2025-Q2}
    - {name: g, formula: (q2 - q1) / q1, label: Revenue growth}
    metrics: [g, q1, q2]
    dimensions: [region]
  paid:
    define: [{name: paid, label: Paid, filters: [{field: product, values: [Quinces]}]}]
    metrics: [revenue]
    dimensions: [paid]
  shares: {metrics: [revenue, share(revenue)], dimensions: [region], limit: 2}
  counts: {metrics: [count(sales)], dimensions: [region]}
  sizes: {metrics: [max(sales.revenue), median(sales.revenue)]}
  mean: {metrics: [avg(sales.revenue)]}
question: How is the shop faring? I care about sales above 1,100, our 5% target and whether we passed 3,000.

# Each must be shown exactly as written, with no label.
"true":
- North brought in {all:North} of revenue.
- Revenue was {all} in total.
- Sales came to {all}, and costs to {all.cost}.
- North took {all:North} in revenue and South {all:South}.
- North and South had revenue of {all:North} and {all:South}.
- South had the highest revenue, at {all:South}.
- South led on revenue with {all:South}, followed by North and East.
- South led on revenue with {all:South}, ahead of North at {all:North}.
- The largest region by revenue is South ({all:South}), and the smallest is West ({all:West}).
- North is the second largest region, with revenue of {all:North}.
- North came second, with revenue of {all:North}.
- The top two regions by revenue are South and North.
- Of the four regions, West has the lowest costs, at {all.cost:West}.
- West has the best costs, at {all.cost:West}.
- South's revenue of {all:South} is higher than North's {all:North}.
- North's revenue ({all:North}) is twice East's ({all:East}).
- North has about twice the revenue of East.
- South accounts for nearly half of revenue, with {all:South} of {all}.
- North and South together bring in most of the revenue.
- In the North, revenue was {all:North} and costs were {all.cost:North}.
- North had revenue of {all:North}, out of a total of {all}.
- At {all:South}, South has the most revenue.
- South, not North, has the highest revenue, at {all:South}.
- Revenue in South ({all:South}) was above average.
- South sold more than any other region, with revenue of {all:South}.
- "Revenue by region: South {all:South}, North {all:North}, East {all:East} and West {all:West}."
- Revenue of {all} exceeded costs of {all.cost}.
- Revenue was {q2} in Q2 2025.
- Revenue was {q2} last quarter.
- Revenue was {q2} in the second quarter of 2025.
- Revenue from April to June 2025 was {q2}.
- Revenue fell by {q2!change} in Q2 2025 from Q1.
- Revenue fell {q2!change} ({q2!growth}) to {q2} in Q2 2025, from {q2!baseline} in Q1.
- Revenue fell from {q2!baseline} in Q1 2025 to {q2} in Q2 2025.
- Revenue was {q2} in Q2 2025, down {q2!growth} on the previous quarter.
- Revenue in Q2 2025 was {q2}, {q2!change} lower than in Q1.
- Revenue was {q2} in Q2 2025, against {q2!baseline} in Q1 2025.
- "No: revenue did not rise in Q2 2025, but fell by {q2!change} from Q1."
- Revenue fell by about a fifth between Q1 and Q2 2025, to {q2}.
- South's revenue fell by {q2:South!change} from Q1 to Q2 2025, while North grew.
- South had the largest fall in revenue in Q2 2025 against Q1, at {q2:South!change}.
- South was the only region where revenue fell in Q2 2025 against Q1.
- The fall in revenue from Q1 to Q2 2025 was driven by South, down {q2:South!change}.
- South drove the fall in revenue from Q1 to Q2 2025.
- North, East and West all grew revenue in Q2 2025 against Q1.
- North had the largest increase in revenue from Q1 to Q2 2025, {q2:North!change}.
- Costs were flat in Q2 2025 against Q1, at {q2.cost}.
- Yes, revenue was {q2} in Q2 2025, above 3,000.
- Revenue worsened in Q2 2025 against Q1, to {q2}.
- The change in revenue from Q1 to Q2 2025 was {q2!change}.
- The weakest month was March 2025, with revenue of {months:March 2025}.
- February was the best month of 2025, with revenue of {months:February 2025}.
- Revenue peaked in February 2025 at {months:February 2025}.
- In June 2025, revenue was {months:June 2025}.
- Revenue rose from {months:April 2025} in April to {months:May 2025} in May 2025.
- Revenue doubled from January to February 2025, reaching {months:February 2025}.
- Revenue was {months:June 2025} in June 2025, down from {months:May 2025} in May.
- Revenue was {months:May 2025} in May 2025, higher than in April.
- Revenue in the first half of 2025 was {months}.
- Revenue was {months:January 2025} in January, {months:February 2025} in February and {months:March 2025} in March.
- Revenue was {plan} in Q2 2025, {plan!change} below budget.
- Revenue missed budget by {plan!change} in Q2 2025.
- Revenue in Q2 2025 was {plan} against a budget of {plan!baseline}.
- East beat its revenue budget in Q2 2025 by {plan:East!change}.
- South had the largest shortfall in revenue against budget in Q2 2025, at {plan:South!change}.
- The budget for revenue in Q2 2025 was {plan!baseline}.
- Revenue in Q2 2025 was {plan!change} under budget.
- South's revenue was {split:South/Q1 2025} in Q1 2025 and {split:South/Q2 2025} in Q2.
- In Q2 2025, South had the highest revenue, at {split:South/Q2 2025}.
- South's revenue dropped to {split:South/Q2 2025} in Q2 2025.
- Bob is our top customer, with revenue of {top:Bob}.
- Our two biggest customers by revenue are Bob ({top:Bob}) and Ada ({top:Ada}).
- Quinces brought in {quinces} of revenue in Q1 2025.
- In Q1 2025, revenue from Quinces was {quinces}.
- Excluding South, revenue was {rest}.
- Revenue outside South came to {rest}.
- There were {big} sales with revenue above 1,100.
- The average revenue was {mean}.
- Third, revenue was {all}.
- Paid sales had revenue of {paid:Yes}, against {paid:No} for the unpaid ones.
- South's revenue in Q2 2025 was down {q2:South!growth} on Q1.
- Revenue more than halved from February to March 2025, to {months:March 2025}.
- Revenue dipped in March 2025, to {months:March 2025}, before climbing to {months:May 2025} in May.
- South ({all:South}) outsold both North ({all:North}) and East ({all:East}) on revenue.
- At {all:West}, West's revenue is far below South's {all:South}.
- Revenue is higher than costs, at {all}.
- No region's costs rose in Q2 2025 against Q1, when they were {q2.cost}.
- South had the highest revenue in every quarter.
- South's revenue of {gap.s} is {gap.lead} higher than North's {gap.n}.
- North's revenue grew by {growth:North}, from {growth.q1:North} in Q1 2025 to {growth.q2:North} in Q2.
- Revenue fell by {q2!change} in Q2 2025 against Q1, mainly because of South.
- Customers who signed up brought in {all} of revenue.
- Revenue of {all} ended up banked.
- Broken down by region, revenue was highest in South, at {all:South}.
- Bob spent {top:Bob}.
- North and South tie at {counts:North} sales.
- Bob is our top customer, and they spent {top:Bob}.
- The largest, South, accounted for {shares.share(revenue):South} of revenue.
- Revenue in Q2 2025 was {q2}, down {q2!growth} on {q2!baseline} in Q1 2025.
- North had the largest increase in revenue in Q2 2025 against Q1, up {q2:North!change}, followed by East, up {q2:East!change}.
- We kept {all} of revenue, less {all.cost} of costs.
- South had revenue of {all:South}, but no single region brings in most of the revenue.
- Revenue fell in one region in Q2 2025 against Q1, to {q2}.
- South earns more revenue than East and West combined, at {all:South}.
- Revenue ranges from {all:West} (West) to {all:South} (South).
- "South beat North on revenue: {all:South} against {all:North}."
- North is in second place on revenue, with {all:North}.
- South had revenue of {all:South}. All regions together had {all}.
- Revenue for the year to date is {months}.
- West is last, with revenue of {all:West}.
- North has twice as much revenue as East, at {all:North}.
- Revenue peaked at {months:February 2025} in February 2025, and has since fallen to {months:June 2025} in June.
- South's revenue went backwards in Q2 2025 against Q1, to {q2:South}.
- Im zweiten Quartal 2025 sank der Umsatz gegenüber dem Vorquartal um {q2!change} auf {q2}.
- Las ventas de febrero de 2025 fueron las más altas, con {months:February 2025}.

# Each must be refused.
"false":
- Revenue ended up {q2!growth} in Q2 2025.
- Revenue ended up on Q1, at {q2} in Q2 2025.
- Revenue ended up higher in Q2 2025, at {q2}.
- Revenue ended up rising in Q2 2025, to {q2}.
- Customers who signed up brought in {all.cost} of revenue.
- We spent {top:Bob} on Bob.
- Bob is our top customer, and we spent {top:Bob}.
- Ada spent {top:Bob}.
- North spent {all:North}.
- North and South tie at {all:North} of revenue.
- The largest, North, accounted for {shares.share(revenue):North} of revenue.
- The smallest, North, accounted for {shares.share(revenue):North} of revenue.
- Revenue in Q2 2025 was {q2}, up {q2!growth} on {q2!baseline} in Q1 2025.
- Revenue in Q2 2025 was {q2}, down {q2!growth} on {q2!baseline} in 2024.
- North had the largest increase in revenue in Q2 2025, up {q2:North!change}, followed by East, up {q2:West!change}.
- North had the largest increase in revenue in Q2 2025, up {q2:North!change}, followed by East, down {q2:East!change}.
- Revenue fell by {q2!change} in Q2 2025, but no single region explains most of the fall.
- Revenue was {q2} in Q2 2025, and no region explains the rise.
- South had revenue of {all:South}, and no single customer brings in most of the revenue.
- North had revenue of {all:North}. South had {all:North}.
- Costs were {all}.
- Profit was {all}.
- Revenue was {all.cost}.
- South took {all:North} in revenue.
- south took {all:North} in revenue.
- North brought in {all} of revenue.
- North brought in {all:North} of costs.
- Medlars brought in {all:North} of revenue.
- Cy brought in {top:Bob} of revenue.
- North and South had revenue of {all:South} and {all:North}.
- East and South had revenue of {all:South}.
- North took {all:South} in revenue and South {all:North}.
- North beat South with revenue of {all:South}.
- In the North, revenue was {all:North} and costs were {all.cost:South}.
- In the North, revenue was {all}.
- North had the highest revenue, at {all:North}.
- South had the lowest revenue, at {all:South}.
- South is the second largest region, with revenue of {all:South}.
- East came second, with revenue of {all:East}.
- The top two regions by revenue are South and East.
- South has the best costs, at {all.cost:South}.
- South led on revenue with {all:South}, followed by East and North.
- South led on revenue with {all:South}, followed by West.
- North's revenue of {all:North} is higher than South's {all:South}.
- North sold more than South, with revenue of {all:North}.
- North sold more than any other region, with revenue of {all:North}.
- West's revenue ({all:West}) was above average.
- South's revenue ({all:South}) is twice North's ({all:North}).
- North accounts for half of revenue, with {all:North}.
- East brings in most of the revenue, with {all:East}.
- Of the five regions, South has the most revenue, at {all:South}.
- Costs of {all.cost} exceeded revenue of {all}.
- Revenue was {all} in Q2 2025.
- Revenue was {all} in 2024.
- Revenue was {q2} in Q1 2025.
- Revenue was {q2} in 2025.
- Revenue was {q2} in June 2025.
- Revenue was {q2} in Q2 2024.
- Revenue was {q2} this quarter.
- Revenue was {q2!baseline} in Q2 2025.
- Revenue was {q2!change} in Q2 2025.
- Revenue rose by {q2!change} in Q2 2025.
- Revenue fell by {q2} in Q2 2025.
- Revenue fell to {q2!change} in Q2 2025.
- Revenue fell from {q2} to {q2!baseline}.
- Revenue rose to {q2} in Q2 2025.
- Revenue was {q2} in Q2 2025, up from {q2!baseline}.
- Revenue did not fall in Q2 2025, and was {q2}.
- Revenue was flat in Q2 2025, at {q2}.
- Revenue improved in Q2 2025, to {q2}.
- Revenue halved in Q2 2025, to {q2}.
- Revenue fell {q2!growth} year on year.
- Revenue was {q2!change} below budget in Q2 2025.
- Revenue fell in every region in Q2 2025, to {q2}.
- Revenue fell to {q2} in Q2 2025, and North fell too.
- Revenue fell to {q2} in Q2 2025, while costs rose.
- North drove the fall in revenue in Q2 2025, to {q2}.
- North was the only region to grow in Q2 2025, by {q2:North!change}.
- South had the largest rise in revenue in Q2 2025, at {q2:South!change}.
- West had the largest increase in revenue in Q2 2025, {q2:West!change}.
- Revenue was {q2} in Q2 2025, below 3,000.
- Revenue was 3,000 in Q2 2025, and costs were {q2.cost}.
- Revenue fell 5% in Q2 2025, to {q2}.
- Revenue was 3,018 in Q2 2025, and costs were {q2.cost}.
- The weakest month was June 2025, with revenue of {months:June 2025}.
- The weakest month was June 2025, with revenue of {months:March 2025}.
- The weakest month was March 2025, with revenue of {months:March 2025}, and there is nothing to worry about.
- Revenue was {months:March 2025} in March 2025 because of the weather.
- Revenue peaked in May 2025 at {months:May 2025}.
- Revenue was {months:May 2025} in May 2024.
- Revenue rose from {months:May 2025} in May to {months:June 2025} in June 2025.
- Revenue rose from {months:June 2025} in June to {months:May 2025} in May 2025.
- Revenue was {months:April 2025} in April 2025, higher than in February.
- Revenue rose every month, to {months} in the first half of 2025.
- Revenue was {plan} in Q2 2025, {plan!change} above budget.
- Revenue in Q2 2025 was {plan!change} over budget.
- North was furthest below its revenue budget in Q2 2025, by {plan:North!change}.
- Revenue beat budget in Q2 2025, at {plan}.
- The budget for revenue in Q2 2025 was {plan}.
- Revenue in Q2 2025 was {plan!baseline}.
- Revenue was down {plan!change} on Q1 2025.
- South's revenue was {split:South/Q2 2025} in Q1 2025 and {split:South/Q1 2025} in Q2.
- In Q2 2025, North had the highest revenue, at {split:North/Q2 2025}.
- Ada is our top customer, with revenue of {top:Ada}.
- Ada is our smallest customer, with revenue of {top:Ada}.
- Medlars brought in {quinces} of revenue in Q1 2025.
- South had revenue of {rest}.
- Excluding South, revenue was {all}.
- Excluding Quinces, revenue was {quinces} in Q1 2025.
- Revenue was {mean}.
- South made a loss, on revenue of {all:South}.
- North had the highest revenue in every quarter.
- North's revenue of {gap.n} is {gap.lead} higher than South's {gap.s}.
- North had revenue of {gap.s}.
- North's revenue fell by {growth:North} in Q2 2025.
- North had revenue of {growth.q1:North} in Q2 2025.
- The smallest sale had revenue of {sizes}.
- Revenue fell by {q2!change} in Q2 2025, mainly because of North.
- Revenue fell by {q2!change} in Q2 2025 because of the strike.
- South's revenue in Q2 2025 was down {q2:South!growth} on 2024.
- Revenue never fell, and was {months:May 2025} in May 2025.
- No region's revenue rose in Q2 2025, when it was {q2}.
- Costs are higher than revenue, at {all.cost}.
- At {all:West}, West's revenue is far above South's {all:South}.
- There were {big} sales with revenue below 1,100.
- Unpaid sales had revenue of {paid:Yes}.
- Paid sales had revenue of {paid:No}.
- Der Umsatz von South betrug {all:North}.
- Der Gewinn ist um {q2!change} gesunken.
- Im ersten Quartal 2025 lag der Umsatz bei {q2}.
- Las ventas de mayo de 2025 fueron las más altas, con {months:May 2025}.
- West is the juiciest region, with revenue of {all:West}.
- Revenue was {q2} in Q2 2025, and North cratered.
- Revenue ballooned to {q2} in Q2 2025.
- Revenue mushroomed to {q2} in Q2 2025.
- Revenue was {q2} in Q2 2025, its third fall in a row.
- We squandered {all.cost:North} in North.
- South is never profitable, on revenue of {all:South}.
- Revenue fell in two regions in Q2 2025, to {q2}.
- Each region had revenue of {all}.
- Revenue averaged {months} in the first half of 2025.
- North is second on both revenue ({all:North}) and cost ({all.cost:East}).
- East is the lowest on both revenue ({all:East}) and cost ({all.cost:East}).
- North took {all:North} of revenue on {all.cost} of costs.
- All regions together had revenue of {all:South}.
- East is last, with revenue of {all:East}.
- "South beat North on revenue: {all:North} against {all:South}."
- "{counts} of the {counts:North} sales were in North."
- Die Einnahmen stiegen im Süden um {q2:South!change}.

# What is left unsaid, or cannot be read, is labelled.
labelled:
  North took {all.cost:North}.: North took 1,200 (cost).
  Outlay was {all}.: Outlay was 6,818 (revenue).
  Revenue was {all:North}.: Revenue was 2,010 (North).
  Revenue was {q2}.: Revenue was 3,018 (in Q2 2025).
  Revenue fell by {q2!change} in Q2 2025.: Revenue fell by 782 in Q2 2025 (against Q1 2025).
  Revenue was {quinces} in Q1 2025.: Revenue was 3,000 in Q1 2025 (where product is Quinces).
  There were {big} large sales.: There were 2 large sales (where revenue is above 1100).
  The total was {all} ({all:North} of it early).: The total was 6,818 (2,010, North, of it early).
  Die Einnahmen sanken im Süden um {q2:South!change}.: Die Einnahmen sanken im Süden um 800 (South, in Q2 2025, against Q1 2025).
  Intäkterna steg och var {q2:South!change}.: Intäkterna steg och var −800 (change in revenue, South, in Q2 2025, against Q1 2025).
  収益は{all:North}でした。: 収益は2,010 (revenue, North)でした。

opinions:
- Worth a closer look.
- This looks like a seasonal February peak rather than a problem with one product.
- Perhaps a one-off, or supplier prices rose.
- If revenue keeps falling, costs will need a second look.
- Ask South what changed in September 2026, and whether the 5% target still holds.
- Third, find out why South fell.
- Revenue fell in Q2 2025, mostly in South.
- South fell in Q2 2025 against Q1.
- Consider raising prices in the North.

false_commentary:
- The weakest month was June 2025, and there is nothing to worry about.
- North is the best region, so invest there.
- Revenue rose in Q2 2025.
- South grew strongly.
- Things improved.
- June was the seasonal peak.
- It looks like a rise in revenue in Q2 2025.
- Costs are out of control, having doubled.
- North outsold South.
- North brought in 3,000 of revenue.
- Revenue was 3,000.
