version: 1
description: A refund is outside this pipeline, and the assertion must stop it.
tags: [contradictory]
input:
  photo: refund.png
  text: |
    Bright Electric
    2026-12-05
    1 x Kettle          -30.00
    Total USD           -30.00
    Refund to card
expect:
  outcome: validation
  rule: total_not_negative
