version: 1
description: A reply that ends inside the value is asked for again.
tags: [malformed]
input:
  photo: cut-off-reply.png
  text: |
    City Parking
    2026-08-19
    3 x Hour              2.00
    Total EUR             6.00
expect:
  fields: {total: 6.00}
