// Whether one path lies in another.

import { isAbsolute, relative, sep } from 'node:path'

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way !== '' && way.split(sep)[0] !== '..' && !isAbsolute(way)
}

export const isWithin = (folder: string, path: string): boolean => path === folder || isInside(folder, path)

export const eitherHolds = (one: string, other: string): boolean =>
  isWithin(one, other) || isInside(other, one)
