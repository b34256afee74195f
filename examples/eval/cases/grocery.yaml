version: 1
description: Every line must be kept, in order.
tags: [plain]
input:
  photo: grocery.png
  text: |
    Hill Grocer
    2026-01-17
    2 x Oat milk          1.90
    6 x Apples            0.40
    1 x Rye bread         2.80
    Total GBP             9.00
expect:
  value:
    merchant: Hill Grocer
    date: 2026-01-17
    currency: GBP
    items:
      - {name: Oat milk, quantity: 2, price: 1.90}
      - {name: Apples, quantity: 6, price: 0.40}
      - {name: Rye bread, quantity: 1, price: 2.80}
    total: 9.00
