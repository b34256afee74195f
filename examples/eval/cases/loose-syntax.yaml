version: 1
description: Single quotes, bare keys and trailing commas are forgiven.
tags: [malformed]
input:
  photo: loose-syntax.png
  text: |
    Green Pharmacy
    2026-03-30
    1 x Plasters          3.20
    2 x Lozenges          2.15
    Total GBP             7.50
expect:
  value:
    merchant: Green Pharmacy
    date: 2026-03-30
    currency: GBP
    items:
      - {name: Plasters, quantity: 1, price: 3.20}
      - {name: Lozenges, quantity: 2, price: 2.15}
    total: 7.50
