version: 1
description: A reply that the token limit cut is never read.
tags: [malformed]
input:
  photo: token-limit.png
  text: |
    Bolt Cycles
    2026-09-01
    2 x Inner tube        5.50
    1 x Brake pads       12.00
    Total EUR            23.00
expect:
  fields: {total: 23.00}
