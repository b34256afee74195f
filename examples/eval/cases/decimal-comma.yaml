version: 1
description: Amounts have a decimal comma and the date is written day first.
tags: [locale]
input:
  photo: decimal-comma.png
  text: |
    Backhaus Nord
    13/05/2026
    3 x Brezel            1,10
    1 x Kaffee            2,90
    Total EUR             6,20
expect:
  fields: {date: 2026-05-13, total: 6.20}
  assert: [iso_date]
