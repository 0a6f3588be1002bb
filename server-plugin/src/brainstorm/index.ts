import { featureRow } from '../runtime/row.ts'

export const name = 'tiller-brainstorm'

export const apply = featureRow('brainstorm', () => {})
