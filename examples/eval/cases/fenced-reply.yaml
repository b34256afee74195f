version: 1
description: The answer comes inside prose and a code fence.
tags: [malformed]
input:
  photo: fenced-reply.png
  text: |
    Page Turners
    2026-02-14
    1 x Paperback        14.00
    Total USD            14.00
expect:
  value:
    merchant: Page Turners
    date: 2026-02-14
    currency: USD
    items:
      - {name: Paperback, quantity: 1, price: 14.00}
    total: 14.00
