// What a workspace is made from.

import { isAbsolute, relative, sep } from 'node:path'
import type { WorkspaceLimits } from '../../generated/core.js'

export interface Place {
  /** Absolute, with links resolved. */
  folder: string
  /** DSH's home, which holds the store. */
  home: string
  limits: WorkspaceLimits
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way !== '' && way.split(sep)[0] !== '..' && !isAbsolute(way)
}

export const isWithin = (folder: string, path: string): boolean => path === folder || isInside(folder, path)

export const eitherHolds = (one: string, other: string): boolean =>
  isWithin(one, other) || isInside(other, one)
