version: 1
description: A draft inside a reasoning block must not win.
tags: [malformed]
input:
  photo: draft-in-reasoning.png
  text: |
    Harbour Deli
    2026-07-08
    2 x Bagel             3.25
    Total USD             6.50
expect:
  fields: {total: 6.50}
