# The words into which a header or a table's name that runs them together is split: "orderdate", "QUANTITYORDERED".
# Every word of another list of headers, of a concept and of an abbreviation counts too. Plurals match.
headers:
  common: [academic, accident, action, activity, actual, added, address, admission, admit, agency, agent, agreement, airline,
    airport, album, allowance, annual, applicant, application, applied, appointment, approval, approved, area, arrival, artist,
    asset, assigned, assignment, attendance, author, available, award, bank, base, basic, batch, bathroom, bedroom, begin,
    benefit, billed, billing, birth, board, body, book, booked, booking, borrower, bought, brand, building, business, buy,
    buyer, call, campaign, campus, cancel, canceled, candidate, capacity, capital, car, card, cargo, carrier, case, channel,
    check, child, children, city, claim, client, clinic, close, club, college, colour, color, complaint, condition, consumer,
    contact, container, content, contract, contractor, conversion, country, county, coupon, course, cover, coverage, create,
    created, current, cycle, deal, default, degree, deliver, departure, deposit, destination, device, diagnosis, director,
    discharge, distance, district, division, doctor, domain, donation, donor, driver, duration, each, earning, education,
    effective, employer, employment, engine, enrollment, enrolment, equipment, estimated, event, exam, exit, expected,
    experience, facility, factory, faculty, family, fare, feature, field, file, film, final, finish, first, flight, form,
    frequency, from, fuel, full, game, genre, gift, given, goal, grant, guest, head, health, high, hire, hired, holder, home,
    hospital, hotel, house, household, incident, industry, initial, instructor, insurance, interest, issue, job, join,
    language, latest, lead, lease, leave, length, lesson, level, licence, license, life, limit, line, list, local, location,
    login, loss, low, machine, maintenance, make, maker, manager, manufacturer, marital, market, marketing, material, max,
    maximum, meal, media, medical, membership, menu, merchant, method, middle, mile, min, minimum, minute, mode, model, movie,
    nation, nationality, new, night, number, occupation, offer, office, official, old, operator, opportunity, option, ordered,
    origin, other, owner, package, page, parent, part, partner, party, passenger, patient, performance, person, phase, place,
    placed, plan, plant, platform, player, point, policy, population, position, post, preferred, previous, primary, process,
    production, profile, program, programme, project, promo, promotion, property, provider, publisher, quality, question,
    race, range, reason, received, record, registration, relationship, release, renewal, rental, reorder, report, reported,
    request, reservation, resolution, resolved, resource, response, result, retail, return, review, risk, role, room, route,
    safety, satisfaction, schedule, scheduled, school, seat, second, sector, sell, seller, selling, sent, service, session,
    severity, shift, shipment, shipper, shop, signed, site, size, skill, sold, song, source, special, speed, staff, stage,
    standard, state, station, student, study, sub, subject, submitted, subscription, supervisor, support, surface, survey,
    system, task, teacher, technician, tenant, term, territory, test, ticket, time, topic, town, track, trade, training,
    transfer, transport, travel, treatment, trip, truck, unit, usage, vehicle, venue, visit, visitor, volume, warranty, web,
    weight, width, with, work, worked, worker, last, end, start, due, paid, net, tax, sale, ship, item]
  # Words that only look like two.
  whole: [airport, background, barcode, baseline, birthplace, bookstore, breakdown, carport, checkout, database, deadline,
    discount, downtime, feedback, framework, headline, headquarter, headquartered, hometown, homework, keyboard, keyword,
    lifetime, lineitem, marketplace, network, newsletter, nickname, offline, online, outcome, overtime, paperless, passport,
    payroll, pipeline, platform, playlist, runtime, showroom, subcategory, subcontract, subcontractor, subtotal, timeline,
    timesheet, uptime, warehouse, weekend, workload, workplace, workshop]
  # The only pieces of two letters, and those that end an ordinary word more often than a header.
  short_piece: [id, "no", of, dt, cd]
  suffix: [age, ship, per, act, end, ref, tel]
  # Written in capitals.
  acronym: [acv, aov, api, apr, arr, bmi, cpa, cpc, cpm, csat, ctr, dob, ean, eta, fte, gdp, gl, gpa, gst, hr, ip, it, kpi, ltv,
    mrr, msrp, noi, nps, po, roi, rrp, sku, sla, upc, url, vat, vin, ytd]
