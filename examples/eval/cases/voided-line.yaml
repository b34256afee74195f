version: 1
description: A voided line is no item.
tags: [contradictory]
input:
  photo: voided-line.png
  text: |
    Station Kiosk
    2026-01-08
    1 x Water             1.80
    0 x Gum - void        0.90
    Total EUR             1.80
expect:
  value:
    merchant: Station Kiosk
    date: 2026-01-08
    currency: EUR
    items:
      - {name: Water, quantity: 1, price: 1.80}
    total: 1.80
