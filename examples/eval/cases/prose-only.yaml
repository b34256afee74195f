version: 1
description: A sentence is no receipt, even with the right total in it.
tags: [malformed]
input:
  photo: prose-only.png
  text: |
    Tin Roof Cinema
    2026-10-03
    2 x Ticket           11.00
    Total USD            22.00
expect:
  fields: {total: 22.00}
