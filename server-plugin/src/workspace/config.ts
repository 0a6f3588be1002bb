// What a workspace is made from.

import type { WorkspaceLimits } from '../../generated/core.js'

export interface WorkspaceConfig {
  /** Absolute, with links resolved. */
  folder: string
  /** DSH's home, which holds the store. */
  home: string
  limits: WorkspaceLimits
}
