version: 1
sources:
  checkout_requests_total: {series: 2000, interval: 15s, type: counter, distinct: {code: 8}}
