version: 1
description: A plain receipt, read in full.
tags: [plain]
input:
  photo: cafe.png
  text: |
    Corner Cafe
    2026-03-04
    2 x Flat white        4.50
    1 x Scone             3.50
    Total USD            12.50
expect:
  value:
    merchant: Corner Cafe
    date: 2026-03-04
    currency: USD
    items:
      - {name: Flat white, quantity: 2, price: 4.50}
      - {name: Scone, quantity: 1, price: 3.50}
    total: 12.50
  max_latency: 10s
