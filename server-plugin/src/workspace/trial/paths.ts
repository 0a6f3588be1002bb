// Where trials are kept in DSH's home. A path alone says whether it lies in a trial's copy.

import { join } from 'node:path'

const IN_A_COPY = /^(.*[\\/]tiller[\\/]trials[\\/]v1[\\/][0-9a-f]+)[\\/]copy[\\/]in[\\/]/

export const trialsIn = (home: string): string => join(home, 'tiller', 'trials', 'v1')

/** The folder of the trial whose copy holds `path`. */
export const trialHolding = (path: string): string | undefined => IN_A_COPY.exec(path)?.[1]

/** Exists once the copy is removed, and names the snapshot of its last state. */
export const keptMarkOf = (trial: string): string => join(trial, 'kept')
