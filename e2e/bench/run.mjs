// Runs each benchmark in this folder, or those named, and prints one table.

import { readdirSync } from 'node:fs'
import { availableParallelism, cpus, loadavg } from 'node:os'

const filters = process.argv.slice(2)
const files = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.mjs') && file !== 'run.mjs')
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
if (files.length === 0) throw new Error(`No benchmark matches ${filters.join(', ')}`)

const load = loadavg()[0].toFixed(1)
const table = ['| Measure | Target | Result | Met |', '|---|---|---|---|']
for (const file of files) {
  console.error(`Measuring ${file}`)
  const { default: measure } = await import(`./${file}`)
  for (const row of await measure()) {
    const verdict = row.met === undefined ? '' : row.met ? 'yes' : '**no**'
    table.push(`| ${row.measure} | ${row.target} | ${row.result} | ${verdict} |`)
    console.error(`  ${row.measure}: ${row.result}`)
  }
}
console.log(
  `\n${cpus()[0].model}, ${availableParallelism()} cores, load ${load} at the start, Node ${process.version}\n`,
)
console.log(table.join('\n'))
