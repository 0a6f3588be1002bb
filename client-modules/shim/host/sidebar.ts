// One tab in a sidebar: Better Sidebar's when that plugin is loaded, else DSH 0.2's own.
// Later Better Sidebars put their tabs in DSH's, so registering with both would show it twice.

import { type ComponentType, createElement, Fragment, type ReactElement, useEffect } from 'react'
import { type Fiber, type Scope, using } from './context.ts'
import { nextFrame } from './conversation.ts'
import { onSessionsChange } from './sessions.ts'
import { fillSlot, type SessionProps } from './slots.ts'

interface BetterTabProps {
  scope: { sessionId: string }
  tab: { id: string; title: string }
  visible: boolean
}

interface BetterSidebar {
  registerTab(tab: {
    id: string
    title(): string
    icon(size: number): ReactElement
    order: number
    single: boolean
    component: ComponentType<BetterTabProps>
  }): () => void
  openTab(seed: { type: string; reveal: boolean }, scope: { sessionId: string }): void
  updateTab(id: string, patch: { title: string }): void
  isTabEnabled(id: string): boolean
  getSnapshot(): { sessionId?: string }
  subscribeState(listener: () => void): () => void
}

interface NativeTabs {
  register(tab: {
    id: string
    kind: string
    title(): string
    guide: {
      id: string
      order: number
      title(): string
      description(): string
      icon: ComponentType<{ size: number }>
    }[]
  }): () => void
}

interface NativeSidebar {
  /** The session on screen. It changes before the page is drawn again. */
  mounted: { getSnapshot(): string | undefined; subscribe(listener: () => void): () => void }
  openTab(kind: string): void
}

interface NativeTabProps extends SessionProps {
  useTabInfo(): { tab: { visible: boolean }; sidebar?: { fullscreen: boolean } }
}

declare module './context.ts' {
  interface Services {
    betterSidebar: BetterSidebar
    sidebarRightTabs: NativeTabs
    sidebarRight: NativeSidebar
  }
}

export interface SidebarTab {
  id: string
  order: number
  title(): string
  description(): string
  /** A line drawing on a 16 by 16 grid. */
  icon: string
  /** Whether this session should have the tab without asking for it. */
  suits(session: string): boolean
  /** Whether it stays open when the person goes from one session to the other. */
  follows(from: string, to: string): boolean
  /** Mounted only while it can be seen. */
  content: ComponentType<{ session: string }>
}

export function addSidebarTab(scope: Scope<'slots'>, tab: SidebarTab): void {
  const addNative = (): Fiber =>
    using(scope, ['sidebarRightTabs', 'slots'], (inner) => addNativeTab(inner, tab))
  let native = addNative()
  let ended = false
  scope.effect(() => () => {
    ended = true
  })
  using(scope, ['betterSidebar'], (inner) => {
    let present = true
    inner.effect(() => () => {
      present = false
      // If Brainstorm itself is going, that is known by the next task.
      setTimeout(() => {
        if (!ended && !scope.get('betterSidebar')) native = addNative()
      })
    })
    // The host refuses a second tab of one kind, so its own must be gone first.
    Promise.resolve(native.dispose())
      .then(() => present && addBetterTab(inner, tab))
      .catch((error: unknown) => console.error('dsh-tiller: no sidebar tab:', error))
  })
}

function iconOf({ icon }: SidebarTab, size: number): ReactElement {
  const style = { width: size, height: size, strokeWidth: 21 / size }
  const drawing = { className: 'tiller-icon', style, viewBox: '0 0 16 16', 'aria-hidden': true }
  return createElement('svg', drawing, createElement('path', { d: icon }))
}

function addBetterTab(scope: Scope<'betterSidebar'>, tab: SidebarTab): void {
  const { id, order, title, content } = tab
  const sidebar = scope.betterSidebar
  const icon = (size: number): ReactElement => iconOf(tab, size)
  function BetterTab({ scope, tab, visible }: BetterTabProps): ReactElement | null {
    // It keeps the title that the tab opened with, in that language.
    useEffect(() => {
      if (tab.title !== title()) sidebar.updateTab(tab.id, { title: title() })
    })
    return visible ? createElement(content, { session: scope.sessionId }) : null
  }
  scope.effect(() => sidebar.registerTab({ id, order, title, icon, component: BetterTab, single: true }))
  const check = (): void => offer(sidebar, tab)
  scope.effect(() => sidebar.subscribeState(() => queueMicrotask(check)))
  scope.effect(() => onSessionsChange(scope, check))
  check()
}

function addNativeTab(scope: Scope<'sidebarRightTabs' | 'slots'>, tab: SidebarTab): void {
  const { id, order, title, description, content } = tab
  /** The sessions in which it stands beside the conversation. */
  const beside = new Set<string>()
  function NativeTab({ sessionId, useTabInfo }: NativeTabProps): ReactElement | null {
    const { tab, sidebar } = useTabInfo()
    const isBeside = tab.visible && !sidebar?.fullscreen
    useEffect(() => {
      if (isBeside) beside.add(sessionId)
      return () => void beside.delete(sessionId)
    }, [isBeside, sessionId])
    return tab.visible ? createElement(content, { session: sessionId }) : null
  }
  const guide = [{ id, order, title, description, icon: ({ size }: { size: number }) => iconOf(tab, size) }]
  scope.effect(() => scope.sidebarRightTabs.register({ id, kind: id, title, guide }))
  fillSlot(scope, { name: 'sidebar.right.pane.tab', key: id }, NativeTab)
  fillSlot(scope, { name: 'sidebar.right.pane.tab.title', key: id }, () =>
    createElement(Fragment, null, iconOf(tab, 16), title()),
  )
  using(scope, ['sidebarRight'], (inner) => carryAlong(inner, tab, beside))
}

/** Each session has a sidebar of its own, which starts closed. */
function carryAlong(scope: Scope<'sidebarRight'>, { id, follows }: SidebarTab, beside: Set<string>): void {
  const { mounted } = scope.sidebarRight
  let shown = mounted.getSnapshot()
  const follow = async (): Promise<void> => {
    const [from, to] = [shown, mounted.getSnapshot()]
    shown = to
    if (!from || !to || !beside.has(from) || !follows(from, to)) return
    // The other sidebar exists once it has been drawn.
    await nextFrame()
    if (shown === to) scope.sidebarRight.openTab(id)
  }
  scope.effect(() => mounted.subscribe(() => follow().catch((error) => console.error('dsh-tiller:', error))))
}

/** Opens the tab in the current session's sidebar, unexpanded and only once: a closed tab stays closed. */
function offer(sidebar: BetterSidebar, { id, suits }: SidebarTab): void {
  const { sessionId } = sidebar.getSnapshot()
  const offered = `${id}.offered.${sessionId}`
  try {
    if (!sessionId || localStorage.getItem(offered) || !sidebar.isTabEnabled(id) || !suits(sessionId)) return
    localStorage.setItem(offered, 'true')
    sidebar.openTab({ type: id, reveal: false }, { sessionId })
  } catch {
    // Without storage, the tab is still in the sidebar's menu.
  }
}
