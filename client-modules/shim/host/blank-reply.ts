import { createElement, type ReactElement, useEffect, useState } from 'react'
import type { CommandRow } from './chat.ts'
import type { Scope } from './context.ts'
import { fillSlot, type SessionProps } from './slots.ts'

/**
 * A session with no message yet has no transcript, so the host shows nothing for a command typed there.
 * This draws the answer above the composer, until the next command or the first message.
 */
export function drawBlankReply(
  scope: Scope<'slots'>,
  name: string,
  draw: (row: CommandRow) => ReactElement,
): void {
  function BlankReply({ sessionId, useSession }: SessionProps): ReactElement | null {
    const isBlank = useSession(({ composerPhase, blank, promptAttempted, running }) =>
      composerPhase ? composerPhase === 'blank' : blank && !promptAttempted && !running,
    )
    const [reply, setReply] = useState<{ session: string; row: ReactElement }>()
    useEffect(() => {
      const stop = scope.on('command/executed', (session, executed, { kind, text = '' }) => {
        const row = draw({ name, args: '', outcome: text, failed: kind === 'error' })
        setReply(executed === name ? { session, row } : undefined)
      })
      return () => void stop()
    }, [])
    if (!isBlank || reply?.session !== sessionId) return null
    return createElement('div', { className: 'tiller-reply', role: 'status' }, reply.row)
  }
  fillSlot(scope, { name: 'conversation.input.dock', id: `tiller-reply-${name}` }, BlankReply)
}
