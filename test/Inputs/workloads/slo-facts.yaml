# The facts for the corpus's sloth-getting-started.yml: seven windows from 5 minutes to 3 days over one counter.
version: 1
sources:
  http_request_duration_seconds_count: {series: 1000, interval: 15s, type: counter, distinct: {job: 1, code: 10}}
