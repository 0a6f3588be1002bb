// What the host knows about a model.

export interface ModelInfo {
  inputModalities?: readonly string[]
  context?: { contextWindow: number }
  defaultMaxTokens?: number
  reasoning?: { efforts: readonly { id: string }[]; defaultEffort?: string }
}

export interface Llm {
  listProviders(): { id: string }[]
  listModels(provider: string): Promise<{ id: string }[]>
  /** Rejects for a route that no adapter serves. */
  resolveModelInfo(provider: string, model: string, signal?: AbortSignal): Promise<ModelInfo>
  /** Rejects for a route that no adapter serves, and for an effort that its model lacks. */
  resolveCallConfig(route: { provider: string; model: string }): Promise<unknown>
}

declare module './context.ts' {
  interface Services {
    llm: Llm
  }
}
