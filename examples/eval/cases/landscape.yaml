version: 1
description: The image is no receipt.
tags: [not-a-receipt, refusal]
input:
  photo: landscape.png
expect:
  outcome: refusal
