// What a person changed in a copy of 0.1's standard preset, as edits of 0.2's. The copy itself does not load on 0.2.

import { createHash } from 'node:crypto'
import { resolve } from 'node:path'
import { parse, type ScalarTag, stringify } from 'yaml'

export interface Plugin {
  id: string
  name: string
  disabled?: unknown
  group?: boolean
  /** A group's is its plugins. */
  config?: unknown
}

export interface Edit {
  /** Of the plugin that it concerns. */
  id: string
  apply(plugins: Plugin[]): Plugin[]
}

/** The `digest` of each plugin in the standard preset of 0.1.0-rc.8. */
const STOCK = new Map(
  Object.entries({
    persona: '8e5b7214',
    'agent-instructions': '1c3d719f',
    'tool-bash': 'acdd3e96',
    'tool-pwsh': 'ea9a360e',
    'tool-fs': '271312c7',
    'tool-fs-search': '42a9f4ef',
    'tool-jobs': '35f9f14b',
    'skill-filesystem': '85f06404',
    'tool-skill': 'a1f74cc4',
    'tool-goal': 'ce023496',
    planning: '562985d3',
    'plan-mode': 'e653d8e8',
    compaction: '562985d3',
    'compaction-basic': '6acab879',
    'command-compact': 'ece58a46',
    'tool-result-pruner': '147281ef',
    delegation: '562985d3',
    'tool-subagent-control': '7f53754b',
    'tool-subagent-list-agents': '05d6a62f',
    'tool-subagent': '4e438298',
    'tool-subagent-fork': '19049ae9',
    'tool-subagent-codex': '734f1ce2',
    'tool-subagent-claude-code': '79e1af4e',
    'workflow-worker-thread': 'a5999f3e',
    'tool-workflow': 'f9379d10',
    'tool-ralph': '984d58b5',
    'tool-ask-user': 'b662de49',
    'tool-todo': '76616e9b',
    'tool-web': 'f7c1d326',
  }),
)

/** `!!js`, in the form that the host's loader keeps it. */
const EXPRESSION: ScalarTag = {
  tag: 'tag:yaml.org,2002:js',
  resolve: (source) => ({ __jsExpr: source }),
  identify: (value) => typeof Object(value).__jsExpr === 'string',
  stringify: ({ value }) => JSON.stringify(Object(value).__jsExpr),
}

export const readYaml = (text: string): unknown => parse(text, { customTags: [EXPRESSION] })
export const writeYaml = (value: unknown): string =>
  stringify(value, { customTags: [EXPRESSION], aliasDuplicateObjects: false, lineWidth: 0 })

function digest({ name, disabled = false, group, config = null }: Plugin): string {
  const written = JSON.stringify([name, disabled, group ? null : config])
  return createHash('sha256').update(written).digest('hex').slice(0, 8)
}

const membersOf = ({ group, config }: Plugin): Plugin[] => (group && Array.isArray(config) ? config : [])
const flatten = (plugins: Plugin[]): Plugin[] => plugins.flatMap((one) => [one, ...flatten(membersOf(one))])

/** Puts what `change` gives in the place of the plugin `id`, at any depth. */
function replacing(id: string, change: (plugin: Plugin) => Plugin[]): Edit['apply'] {
  const apply = (plugins: Plugin[]): Plugin[] =>
    plugins.flatMap((one) => {
      if (one.id === id) return change(one)
      return one.group ? { ...one, config: apply(membersOf(one)) } : one
    })
  return apply
}

/** 0.2 calls a persona's text its prefix, and fails a turn whose prompt names the variable `cwd`. */
function configOn02({ name, config }: Plugin): object {
  const { text, ...rest } = Object(config)
  if (name !== '@deepseek-ai/dsh-persona' || typeof text !== 'string') return Object(config)
  const prefix = text
    .replace(' Your working directory is {{cwd}}.', '')
    .replaceAll('{{cwd}}', 'the working directory')
  return { ...rest, prefix }
}

/** `folder` holds the copy, and any plugin that it names by a relative path. */
export function editsIn(copy: Plugin[], folder: string, standard: Plugin[]): Edit[] {
  const placed = (one: Plugin): Plugin => ({
    ...one,
    ...(one.name.startsWith('.') && { name: resolve(folder, one.name) }),
    ...(one.group && { config: membersOf(one).map(placed) }),
  })
  const edited = (theirs: Plugin, ours: Plugin): Plugin => {
    if (theirs.name !== ours.name) return placed(theirs)
    const config = ours.group ? ours.config : { ...Object(ours.config), ...configOn02(theirs) }
    return { ...ours, disabled: undefined, ...theirs, config }
  }
  const isStandard = (id: string): boolean => flatten(standard).some((one) => one.id === id)
  const editsOf = (theirs: Plugin, parent?: Plugin): Edit[] => {
    const { id } = theirs
    const inside = membersOf(theirs).flatMap((member) => editsOf(member, theirs))
    if (STOCK.get(id) === digest(theirs)) return inside
    if (isStandard(id)) return [{ id, apply: replacing(id, (ours) => [edited(theirs, ours)]) }, ...inside]
    const add = (plugins: Plugin[]): Plugin[] => [...plugins, placed(theirs)]
    return [
      {
        id,
        apply: parent ? replacing(parent.id, (group) => [{ ...group, config: add(membersOf(group)) }]) : add,
      },
    ]
  }
  const removed = [...STOCK.keys()].filter((id) => !flatten(copy).some((one) => one.id === id))
  return [
    ...removed.map((id) => ({ id, apply: replacing(id, () => []) })),
    ...copy.flatMap((one) => editsOf(one)),
  ]
}
