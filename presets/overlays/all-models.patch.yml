# Turns Sol on for every model of every provider.
- id: tiller-sol
  config:
    modelPatterns: ['*']
