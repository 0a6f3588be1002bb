# For opencode's gateways: Sol on every model there, and stream repair on those gateways only.
- id: tiller-sol
  config:
    providerPattern: 'opencode*'
    modelPatterns: ['*']
- id: tiller-repair
  config:
    providers: [opencode, opencode-go]
