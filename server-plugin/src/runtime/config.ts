// One row's config: the profile's patch under what Settings saved.

import type {
  ConfigLayers,
  ConfigProblem,
  EditVerdict,
  FeatureId,
  ResolvedConfig,
} from '../../generated/core.js'
import { core } from './core.ts'

type Values = ResolvedConfig['values']

const ON_WINDOWS = process.platform === 'win32'

// Editing the patch reloads the row, so the values that a bad edit leaves in force must outlive it.
const lastGood = new Map<FeatureId, Values>()

export class RowConfig {
  resolved: ResolvedConfig
  private saved: Values = {}

  constructor(
    private readonly feature: FeatureId,
    private patch: unknown,
  ) {
    this.resolved = this.save({})
  }

  save(section: Values): ResolvedConfig {
    this.resolved = this.resolve(section)
    this.saved = section
    lastGood.set(this.feature, this.resolved.values)
    return this.resolved
  }

  /** The patch was edited, and the row goes on. */
  repatch(patch: unknown): void {
    this.patch = patch
    this.save(this.saved)
  }

  /** For a host that saves Settings in the patch: whatever that names can be reset. */
  get resettingPatch(): ResolvedConfig {
    const customized = Object.keys(this.resolved.values).filter((key) =>
      Object.hasOwn(Object(this.patch), key),
    )
    return { ...this.resolved, customized }
  }

  /** What would be wrong with Settings if it held this section. */
  problems(section: Values): ConfigProblem[] {
    return this.resolve(section).problems.filter(({ source }) => source === 'settings')
  }

  /** What one typed value would be saved as, or why it cannot be. No text is a reset. */
  preview(key: string, text: string | undefined, savesToPatch: boolean): EditVerdict {
    return core((c) =>
      c.judgeConfigEdit({ layers: this.layers(this.saved), key, text, savesToPatch }, ON_WINDOWS),
    )
  }

  private resolve(settings: Values): ResolvedConfig {
    return core((c) => c.resolveConfig(this.layers(settings), ON_WINDOWS))
  }

  private layers(settings: Values): ConfigLayers {
    const { feature, patch } = this
    return { feature, patch, settings, previous: lastGood.get(feature) ?? {} }
  }
}
