import { featureRow } from '../runtime/row.ts'

export const name = 'tiller-sol'

export const apply = featureRow('sol', () => {})
