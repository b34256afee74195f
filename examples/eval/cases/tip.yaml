version: 1
description: A tip makes an honest receipt fail to add up, so a person should look.
tags: [contradictory, review]
input:
  photo: tip.png
  text: |
    Olive Trattoria
    2026-06-20
    2 x Risotto          18.00
    Tip                   6.00
    Total USD            42.00
expect:
  outcome: review
  rule: items_add_up
  fields: {total: 42.00}
