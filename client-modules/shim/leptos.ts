// A React component that is an empty element with a Leptos view inside.

import { createElement, type ReactElement, useLayoutEffect, useRef } from 'react'
import type { MountedView } from '../generated/tiller-client.js'

interface LeptosProps<Props> {
  mount(element: HTMLElement, props: Props): MountedView
  props: Props
}

/** A call that throws has trapped, and the panic hook is already replacing the instance. */
function contained(run: () => void): void {
  try {
    run()
  } catch (error) {
    console.error('dsh-tiller:', error)
  }
}

function Leptos<Props>({ mount, props }: LeptosProps<Props>): ReactElement {
  const element = useRef<HTMLDivElement>(null)
  const view = useRef<MountedView | undefined>(undefined)
  // A throw while mounting reaches the host's error boundary, which shows the seat's next owner.
  useLayoutEffect(() => {
    if (view.current) contained(() => view.current?.update(props))
    else if (element.current) view.current = mount(element.current, props)
  })
  useLayoutEffect(
    () => () => {
      contained(() => view.current?.free())
      view.current = undefined
    },
    [],
  )
  return createElement('div', { ref: element, className: 'tiller', style: { display: 'contents' } })
}

/** Mounts once, then passes on the props of each render. A new `key` mounts it afresh. */
export function leptos<Props>(mount: LeptosProps<Props>['mount'], props: Props, key?: string): ReactElement {
  return createElement(Leptos<Props>, { mount, props, key })
}

/** A row that the styles take out of the page, with its gap. */
export function nothing(): ReactElement {
  return createElement('span', { className: 'tiller-silent-row' })
}
