version: 1
input:
  text: Cafe, tea 2.00
expect:
  fields: {shop: Cafe, total: 2.00}
reply: |
  Here you are: {shop: 'Cafe', total: '$2.00'}
