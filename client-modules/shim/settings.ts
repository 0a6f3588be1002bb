import { useSyncExternalStore } from 'react'
import { fillSlot } from './host/slots.ts'
import { leptos } from './leptos.ts'
import type { FeatureViews } from './page.ts'
import { showCommand, showLogs } from './transcript.ts'

declare const TILLER_VERSION: string

export const settingsViews: FeatureViews = (page, scope) => {
  const { wasm, settings } = page
  function TillerSettings(): React.ReactElement {
    const writable = useSyncExternalStore(settings.subscribe, settings.isWritable)
    return leptos(wasm.mountSettings, { writable, pageVersion: TILLER_VERSION })
  }
  fillSlot(
    scope,
    { name: 'settings.section', id: 'tiller', order: 30, label: () => 'Tiller' },
    TillerSettings,
  )
  showCommand(page, scope, 'tiller')
  showLogs(page, scope)
}
