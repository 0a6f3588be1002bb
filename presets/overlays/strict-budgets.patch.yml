# Makes Sol's budgets stop the work instead of warning, and adds token caps for each session.
- id: tiller-sol
  config:
    hardBudgetEnforcement: true
    maxWorkflowSteps: 25
    maxWallTimeMinutes: 10
    maxFixRounds: 1
    maxConsecutiveToolErrors: 3
    maxInputTokens: 500000
    maxOutputTokensTotal: 50000
