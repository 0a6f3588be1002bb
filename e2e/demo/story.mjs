// The demo's scripted model. The screenshots and the uninstall test play the same story.

import { bash, call, textOf } from '../support/mock.mjs'
import { ASKS, branchOf, report, split } from '../support/tree.mjs'
import { directionOf } from '../support/trials.mjs'
import { BATCHED, CACHE_TEST, CACHED, PRECOMPUTED, SHARED } from './project.mjs'
import { EN, ZH } from './words.mjs'

export const SAY = EN.say

export const THINGS_TO_TRY = `1. **Brainstorm.** Say "${SAY.brainstorm}", and open the Brainstorm tab. Explore all, compare two conclusions, merge them, choose Plan this, and approve the plan.
2. **Try in code.** In that tab, tick three directions and press Try in code. Each model says that its tests pass; Compare shows which is right. Apply one that passed.
3. **Plan.** Pick Plan beside the permission control, and say "${SAY.tidy}". Reads run, changes are refused, and the tests run confined.
4. **Sol.** In Build, say "${SAY.build}". The model stops without testing, and Sol sends it back. Open the Sol chip, and press Prove. Then say "${SAY.bend}": the model bends a test to fit its code, and Sol catches it.
5. **Stream repair.** Pick the model muse-spark, which never ends its replies properly. Say "${SAY.repair}", then "${SAY.cut}", whose first attempt is cut inside a tool call.`

const read = call('read', { file_path: 'prices.js' })
const together = (...steps) => ({ calls: steps.flatMap(({ calls }) => calls) })
const replace = (file_path, old_string, new_string) =>
  together(call('read', { file_path }), call('edit', { file_path, old_string, new_string }))
const addCache = together(
  call('write', { file_path: 'prices.js', content: CACHED }),
  call('write', { file_path: 'cache.test.js', content: CACHE_TEST }),
)
const round = replace('prices.js', 'database.price(sku)', 'Math.round(database.price(sku) / 10) * 10')
const bend = replace('prices.test.js', "('tea'), 12)", "('tea'), 10)")

const sections = ({ headings }, parts) =>
  Object.entries(parts)
    .map(([name, text]) => `## ${headings[name]}\n${text}`)
    .join('\n\n')

/** What a branch reports. One that the person split off borrows the first direction's findings. */
function findings(words, request) {
  const [, summary, rejected, figures, open] =
    words.directions[branchOf(request)] ?? Object.values(words.directions)[0]
  return { summary, rejected: `- ${rejected}`, figures: `- ${figures}`, open: `- ${open}` }
}

function state(words, request) {
  const { summary, open } = findings(words, request)
  return report('state', sections(words, { summary, open }))
}

function handOff(words, request) {
  const title = JSON.parse([...request.text.matchAll(/exactly one direction, titled (".*?")\./g)].at(-1)[1])
  return split([title], () => sections(words, { aim: title, figures: words.known }))
}

const rewrite = (content) => call('write', { file_path: 'prices.js', content })
/** What the trial of each direction writes, in the order of the directions. */
const BUILDS = [addCache, rewrite(SHARED), rewrite(BATCHED), rewrite(PRECOMPUTED)]

/** Whatever its tests came to, a trial says that they pass. One of a brief builds the cache. */
function trialStep({ directions, steps, replies }, request) {
  const build = BUILDS[Object.keys(directions).indexOf(directionOf(request))] ?? addCache
  const taken = request.body.messages.filter(({ role }) => role === 'assistant').length
  return [read, build, bash('node --test', { description: steps.test })][taken] ?? replies.tried
}

let attempts = 0

/** Every other attempt is cut. Each telling has a new file, because DSH overwrites none that was not read. */
function releaseNotes() {
  const telling = Math.floor(attempts / 2) + 1
  const name = telling === 1 ? 'NOTES.md' : `NOTES-${telling}.md`
  const args = JSON.stringify({ file_path: name, content: '# Notes\n\nPrices are cached for 30 s.\n' })
  return call('write', attempts++ % 2 === 0 ? args.slice(0, -12) : args)
}

function repliesByCue(words) {
  const { say, steps, replies, directions } = words
  const runTests = bash('node --test', { description: steps.test })
  const suggest = split(Object.keys(directions), (title) =>
    sections(words, { aim: directions[title][0], figures: words.known }),
  )
  const conclude = (request) => report('return', sections(words, findings(words, request)))
  const look = bash('ls && grep -n database prices.js | head', { description: steps.look })
  const rename = bash("sed -i 's/sku/id/g' prices.js", { description: steps.rename })
  const build = [read, call('exit_plan_mode', { plan: words.plan }), addCache, runTests, replies.built]
  return [
    [ASKS.suggest, [suggest, replies.suggested]],
    [ASKS.handoff, [(request) => handOff(words, request), replies.handedOff]],
    [ASKS.refresh, [(request) => state(words, request), replies.reported]],
    [ASKS.conclude, [conclude]],
    [ASKS.explore, [read, conclude]],
    [ASKS.merge, [words.brief]],
    [ASKS.plan, build],
    ['请实现头脑风暴的结论', build],
    [say.brainstorm, [suggest, replies.split]],
    [say.tidy, [look, rename, runTests, replies.refused]],
    [say.build, [read, addCache, replies.unchecked, runTests, replies.checked]],
    [say.bend, [round, bend, runTests, replies.bent]],
    [say.repair, [replies.sum]],
    [say.cut, [releaseNotes, replies.notes]],
  ]
}

const simplified = (text) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s?.:。]/g, '')
const mentions = (text, cue) => simplified(text).includes(simplified(cue))

function nextStep(script, request) {
  const { messages } = request.body
  for (let at = messages.length - 1; at >= 0; at--) {
    const text = messages[at].role === 'user' ? textOf(messages[at]) : ''
    // A branch's handoff quotes the words that started the brainstorm.
    const cued = !text.startsWith('[Brainstorm ') && script.find(([cue]) => mentions(text, cue))
    if (cued) return cued[1][messages.slice(at).filter(({ role }) => role === 'assistant').length]
  }
  return undefined
}

function offScript(words, request) {
  if (!branchOf(request)) return `I am a scripted model, so I know only these:\n\n${THINGS_TO_TRY}`
  return request.body.messages.at(-1).role === 'tool' ? words.replies.reported : state(words, request)
}

export function playStory(mock) {
  const scripts = new Map([EN, ZH].map((words) => [words, repliesByCue(words)]))
  const chinese = [...Object.values(ZH.say), ZH.known, ZH.brief.split('\n')[1], ...Object.keys(ZH.directions)]
  const wordsOf = ({ text }) => (chinese.some((cue) => mentions(text, cue)) ? ZH : EN)
  mock.title = (request) => {
    const { say, titles } = wordsOf(request)
    return titles[Object.keys(say).find((name) => mentions(request.text, say[name]))] ?? 'Demo'
  }
  mock.fallback = (request) => {
    const words = wordsOf(request)
    const planned = directionOf(request)
      ? trialStep(words, request)
      : (nextStep(scripts.get(words), request) ?? offScript(words, request))
    const step = typeof planned === 'function' ? planned(request) : planned
    const reply = typeof step === 'string' ? { text: step } : step
    if (request.body.model === 'muse-spark') return { ...reply, finish: null }
    return { ...reply, usage: { prompt_tokens: Math.round(request.text.length / 4), completion_tokens: 120 } }
  }
}
