// The small project that the demo works on, and what its scripted model has to say about it.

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

const direction = (aim, summary, rejected, figures, question) => ({
  handoff: `## Objective\n${aim}\n\n## Exact figures\nA lookup takes 40 ms, and a page makes about 25.`,
  state: `## Summary\n${summary}\n\n## Open questions\n- ${question}`,
  conclusion: `## Summary\n${summary}\n\n## Rejected options\n- ${rejected}\n\n## Exact figures\n- ${figures}\n\n## Open questions\n- ${question}`,
})

export const DIRECTIONS = {
  'In-process cache': direction(
    'Keep recent prices in memory, inside `createPrices`.',
    'A `Map` with a short lifetime removes most lookups and needs nothing new.',
    'No expiry: a price change would never show.',
    'Lifetime 30 s; about 2 MB for 20,000 products.',
    'Is a price that is 30 s old acceptable at checkout?',
  ),
  'Shared Redis cache': direction(
    'Share cached prices between all servers.',
    'Every server sees the same price, at the cost of one more service to run.',
    'Memcached: it cannot announce a change.',
    'Timeout 750 ms; a hit takes about 1 ms.',
    'Who would operate it?',
  ),
  'Batch the queries': direction(
    'Fetch all the prices of a page in one query.',
    'One query for each page is never stale, but every caller has to change.',
    'Batching by timer: it adds 10 ms to single lookups.',
    '25 queries become 1, of about 55 ms.',
    'How many callers are there?',
  ),
  'Precompute nightly': direction(
    'Build a price table once a night.',
    'Lookups become free, but prices can be a day old.',
    'Hourly rebuilds: each takes 9 minutes.',
    'Table size 4 MB.',
    'How often do prices change during the day?',
  ),
}

export const BRIEF = `## Summary
Cache prices in process for 30 s. It removes most lookups with no new service.

## Rejected options
- A shared cache: one more service to run.
- No expiry: a price change would never show.

## Next action
Add the cache to \`createPrices\`, and run the tests.`

export const PLAN = `# Cache prices in process

1. Keep each price in a \`Map\` for 30 s, in \`prices.js\`.
2. Run \`node --test\`.`
