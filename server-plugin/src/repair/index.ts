import { featureRow } from '../runtime/row.ts'

export const name = 'tiller-repair'

export const apply = featureRow('repair', () => {})
