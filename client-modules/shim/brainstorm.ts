import {
  createElement,
  type ReactElement,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
} from 'react'
import WORDS from '../generated/notices.json'
import type { BrainstormMark, SessionPulse, TreeExport } from '../generated/tiller-client.js'
import type { Scope } from './host/context.ts'
import { addTopTab, leaveTopTab } from './host/conversation.ts'
import { type ListedSession, listSessions, onSessionsChange, openSession } from './host/sessions.ts'
import { addSidebarTab } from './host/sidebar.ts'
import { leptos } from './leptos.ts'
import type { FeatureViews } from './page.ts'
import { showCommand } from './transcript.ts'

const ID = 'tiller-brainstorm'
const ICON =
  'M1.5 6.5h3v3h-3zM11.5 2.5h3v3h-3zM11.5 10.5h3v3h-3zM4.5 8H8M11.5 4H9.5Q8 4 8 5.5v5Q8 12 9.5 12h2'

const markOf = ({ projections }: ListedSession): BrainstormMark | undefined =>
  projections.tillerBrainstorm as BrainstormMark | undefined

/** As JSON, which React can compare: the list changes far more often than this does. */
function pulses(scope: Scope): string {
  const notable = listSessions(scope).filter((one) => one.running || one.archived || markOf(one)?.seat)
  const pulse = (one: ListedSession): SessionPulse => ({
    id: one.id,
    // A plan's verdict shows only once its session is idle.
    stamp: JSON.stringify([
      one.running || one.projections.tillerSol,
      one.archived,
      one.updatedAt,
      markOf(one)?.revision,
    ]),
    waiting: one.waiting,
  })
  return JSON.stringify(notable.map(pulse))
}

function download({ fileName, markdown }: TreeExport): void {
  const href = URL.createObjectURL(new Blob([markdown], { type: 'text/markdown' }))
  Object.assign(document.createElement('a'), { href, download: fileName }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}

function useSize(element: React.RefObject<HTMLElement>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 })
  useLayoutEffect(() => {
    const frame = element.current
    if (!frame) return
    const observer = new ResizeObserver(() =>
      setSize({ width: frame.clientWidth, height: frame.clientHeight }),
    )
    observer.observe(frame)
    setSize({ width: frame.clientWidth, height: frame.clientHeight })
    return () => observer.disconnect()
  }, [element])
  return size
}

export const brainstormViews: FeatureViews = (page, scope) => {
  const { wasm } = page
  const title = (): string => WORDS.brainstormTab[page.lang]
  const subscribe = (listener: () => void): (() => void) => onSessionsChange(scope, listener)

  function Brainstorm({ session }: { session: string }): ReactElement {
    const frame = useRef<HTMLDivElement>(null)
    const size = useSize(frame)
    const listed = useSyncExternalStore(subscribe, () => pulses(scope))
    const view = useMemo(
      () => leptos(wasm.mountBrainstorm, { session, ...size, pulses: JSON.parse(listed) }, session),
      [session, size, listed],
    )
    return createElement('div', { ref: frame, className: 'tiller-frame' }, view)
  }

  /** A session that has just been made may be listed before its place in the tree is. */
  let entered: string | undefined
  page.answer(scope, 'host/download', download)
  page.answer(scope, 'host/open-session', async (session: string) => {
    entered = session
    if (await openSession(scope, session)) return leaveTopTab()
    throw new Error(WORDS.notListed[page.lang])
  })

  addTopTab(scope, { id: ID, order: 20, label: title }, Brainstorm)
  const rootOf = (id: string): string | undefined => {
    const session = listSessions(scope).find((one) => one.id === id)
    const seat = session && markOf(session)?.seat
    return seat?.session === id ? seat.root : undefined
  }
  addSidebarTab(scope, {
    id: ID,
    order: 30,
    title,
    description: () => WORDS.brainstormAbout[page.lang],
    icon: ICON,
    suits: (id) => rootOf(id) !== undefined,
    follows: (from, to) => rootOf(from) !== undefined && (to === entered || rootOf(to) === rootOf(from)),
    content: Brainstorm,
  })
  showCommand(page, scope, 'brainstorm')
}
