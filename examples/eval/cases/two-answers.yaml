version: 1
description: Two different answers are ambiguous.
tags: [malformed]
input:
  photo: two-answers.png
  text: |
    Lotus Kitchen
    2026-03-11
    1 x Pad thai         13.00
    1 x Tea               3.00
    Total USD            16.00
expect:
  fields: {total: 16.00}
