version: 1
description: A reply without the total is asked for afresh.
tags: [missing]
input:
  photo: total-left-out.png
  text: |
    Quay Fish Bar
    2026-05-29
    2 x Haddock           8.50
    Total GBP            17.00
expect:
  fields: {total: 17.00}
