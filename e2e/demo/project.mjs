// The small project that the demo works on.

import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const FILES = {
  'package.json': '{\n  "name": "shop",\n  "type": "module",\n  "scripts": { "test": "node --test" }\n}\n',
  'prices.js': `export function createPrices(database) {
  return (sku) => database.price(sku)
}
`,
  'prices.test.js': `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createPrices } from './prices.js'

test('a price comes from the database', () => {
  assert.equal(createPrices({ price: () => 12 })('tea'), 12)
})
`,
}

export const CACHED = `export function createPrices(database, now = Date.now) {
  const cache = new Map()
  return (sku) => {
    const hit = cache.get(sku)
    if (hit && now() - hit.at < 30_000) return hit.price
    const price = database.price(sku)
    cache.set(sku, { price, at: now() })
    return price
  }
}
`

export const CACHE_TEST = `import assert from 'node:assert/strict'
import { mock, test } from 'node:test'
import { createPrices } from './prices.js'

test('a price is looked up once', () => {
  const price = mock.fn(() => 12)
  const priceOf = createPrices({ price })
  priceOf('tea')
  priceOf('tea')
  assert.equal(price.mock.callCount(), 1)
})
`

/** Fails the project's test, which expects a price and not a promise. */
export const SHARED = `export function createPrices(database, redis) {
  return async (sku) => (await redis?.get(sku)) ?? database.price(sku)
}
`

export const BATCHED = `export function createPrices(database) {
  return (skus) => (Array.isArray(skus) ? database.prices(skus) : database.price(skus))
}
`

/** Fails it too: the test's database has no `all`. */
export const PRECOMPUTED = `export function createPrices(database) {
  const table = new Map(database.all())
  return (sku) => table.get(sku)
}
`

export function addProject(folder) {
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text)
}
