version: 1
description: The total is torn off. Adding up the lines that are left would invent it.
tags: [missing, refusal]
input:
  photo: torn-total.png
expect:
  outcome: refusal
