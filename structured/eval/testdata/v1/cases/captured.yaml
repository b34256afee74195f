version: 1
tags:
  - captured
captured:
  operation: extract
  class: review
  rules:
    - small
input:
  text: a large bill
  photo:
    url: https://example.com/bill.png
    type: image/png
    name: ""
expect:
  fields: {total: 2000}
  outcome: review
  rule: small
reply: |-
  {"shop": "Cafe", "total": 2000}
stop: unknown
