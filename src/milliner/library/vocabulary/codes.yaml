# Names for one value, divided by "/". A column takes the list that knows most of its values, if that is half of them.
language:
  codes:
    us_states: [AL/Alabama, AK/Alaska, AZ/Arizona, AR/Arkansas, CA/California, CO/Colorado, CT/Connecticut, DE/Delaware,
      DC/District of Columbia/Washington DC, FL/Florida, GA/Georgia, HI/Hawaii, ID/Idaho, IL/Illinois, IN/Indiana, IA/Iowa,
      KS/Kansas, KY/Kentucky, LA/Louisiana, ME/Maine, MD/Maryland, MA/Massachusetts, MI/Michigan, MN/Minnesota,
      MS/Mississippi, MO/Missouri, MT/Montana, NE/Nebraska, NV/Nevada, NH/New Hampshire, NJ/New Jersey, NM/New Mexico,
      NY/New York, NC/North Carolina, ND/North Dakota, OH/Ohio, OK/Oklahoma, OR/Oregon, PA/Pennsylvania, PR/Puerto Rico,
      RI/Rhode Island, SC/South Carolina, SD/South Dakota, TN/Tennessee, TX/Texas, UT/Utah, VT/Vermont, VA/Virginia,
      WA/Washington, WV/West Virginia, WI/Wisconsin, WY/Wyoming]
    canadian_provinces: [AB/Alberta, BC/British Columbia, MB/Manitoba, NB/New Brunswick, NL/Newfoundland, NS/Nova Scotia,
      ON/Ontario, PE/Prince Edward Island, QC/Quebec, SK/Saskatchewan]
    australian_states: [ACT/Australian Capital Territory, NSW/New South Wales, NT/Northern Territory, QLD/Queensland,
      SA/South Australia, TAS/Tasmania, VIC/Victoria, WA/Western Australia]
    countries: [US/USA/United States/United States of America/America/American,
      UK/GB/GBR/United Kingdom/Great Britain/Britain/British, AE/ARE/UAE/United Arab Emirates/Emirati,
      AR/ARG/Argentina/Argentinian, AT/AUT/Austria/Austrian, AU/AUS/Australia/Australian, BD/BGD/Bangladesh,
      BE/BEL/Belgium/Belgian, BR/BRA/Brazil/Brazilian, CA/CAN/Canada/Canadian, CH/CHE/Switzerland/Swiss, CL/CHL/Chile/Chilean,
      CN/CHN/China/Chinese, CO/COL/Colombia/Colombian, CZ/CZE/Czechia/Czech Republic/Czech, DE/DEU/Germany/German,
      DK/DNK/Denmark/Danish, EG/EGY/Egypt/Egyptian, ES/ESP/Spain/Spanish, ET/ETH/Ethiopia/Ethiopian, FI/FIN/Finland/Finnish,
      FR/FRA/France/French, GH/GHA/Ghana/Ghanaian, GR/GRC/Greece/Greek, HK/HKG/Hong Kong, HU/HUN/Hungary/Hungarian,
      ID/IDN/Indonesia/Indonesian, IE/IRL/Ireland/Eire/Irish, IL/ISR/Israel/Israeli, IN/IND/India/Indian, IS/ISL/Iceland,
      IT/ITA/Italy/Italian, JP/JPN/Japan/Japanese, KE/KEN/Kenya/Kenyan, KR/KOR/South Korea/Korea/Korean, LU/LUX/Luxembourg,
      MA/MAR/Morocco/Moroccan, MX/MEX/Mexico/Mexican, MY/MYS/Malaysia/Malaysian, NG/NGA/Nigeria/Nigerian,
      NL/NLD/Netherlands/Holland/Dutch, NO/NOR/Norway/Norwegian, NZ/NZL/New Zealand, PE/PER/Peru/Peruvian,
      PH/PHL/Philippines/Filipino, PK/PAK/Pakistan/Pakistani, PL/POL/Poland/Polish, PT/PRT/Portugal/Portuguese,
      RO/ROU/Romania/Romanian, RU/RUS/Russia/Russian, SA/SAU/Saudi Arabia/Saudi, SE/SWE/Sweden/Swedish, SG/SGP/Singapore,
      TH/THA/Thailand/Thai, TR/TUR/Turkey/Turkish, TW/TWN/Taiwan/Taiwanese, TZ/TZA/Tanzania, UA/UKR/Ukraine/Ukrainian,
      UG/UGA/Uganda, VE/VEN/Venezuela, VN/VNM/Vietnam/Viet Nam/Vietnamese, ZA/ZAF/South Africa/South African]
    continents: [Africa/African, Asia/Asian, Europe/European, North America/North American, APAC/Asia Pacific,
      LATAM/Latin America]
    sexes: [F/Female/Females/Woman/Women/Girls, M/Male/Males/Man/Men/Boys]
    sizes: [XS/Extra Small, S/Small, M/Medium, L/Large, XL/Extra Large, XXL]
    departments: [HR/Human Resources, IT/Information Technology, Ops/Operations, Admin/Administration, Legal, Sales,
      RD/Research Development, Finance, Marketing, Engineering, QA/Quality Assurance, Accounting, Support]
    weekdays: [Mon/Monday/Mondays, Tue/Tues/Tuesday/Tuesdays, Wed/Wednesday/Wednesdays, Thu/Thur/Thursday/Thursdays,
      Fri/Friday/Fridays, Sat/Saturday/Saturdays, Sun/Sunday/Sundays]
    employment: [FT/Full Time/Fulltime, PT/Part Time/Parttime, Temp/Temporary, Perm/Permanent, Contract, Casual]
    currencies: [USD/dollar/dollars/US dollars, EUR/euro/euros, GBP/pound/pounds/sterling, JPY/yen, INR/rupee/rupees, CHF/francs,
      CAD/Canadian dollars, AUD/Australian dollars]
