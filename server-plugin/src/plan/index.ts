import { featureRow } from '../runtime/row.ts'

export const name = 'tiller-plan'

export const apply = featureRow('plan', () => {})
