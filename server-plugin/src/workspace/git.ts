// Runs git, with none of the caller's GIT_* variables.

import { spawn } from 'node:child_process'
import { parse } from 'node:path'
import { Readable } from 'node:stream'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { Refused } from './failure.ts'
import { bytesOf, type RawPath } from './paths.ts'

export interface GitCall {
  env?: Record<string, string>
  /** Text as it is, or records that each get a NUL. */
  input?: string | RawPath[]
  signal?: AbortSignal
  /** Read the output as records that end in NUL, and stop git once there are this many. */
  records?: number
  /** Exit status 1 means that nothing was found. */
  mayFindNothing?: boolean
  onComplaint?(complaint: string): void
}

export interface GitOutput {
  bytes: Buffer
  records: RawPath[]
  complaint: string
}

export const ALL = Number.POSITIVE_INFINITY
const COMPLAINT_CHARS = 4096
const RECORDS_PER_WRITE = 1000

export const settings = (values: Record<string, string | number | boolean>): string[] =>
  Object.entries(values).flatMap(([key, value]) => ['-c', `${key}=${value}`])

let lastStart: Promise<void> = Promise.resolve()

/** Settles only once git has ended, so that nothing is still writing when the caller goes on. */
export function git(args: string[], call: GitCall = {}): Promise<GitOutput> {
  // Starting a process holds the event loop, so each gets a turn of its own.
  lastStart = lastStart.then(() => nextTurn())
  return lastStart.then(() => run(args, call))
}

function run(args: string[], call: GitCall): Promise<GitOutput> {
  return new Promise((resolve, reject) => {
    call.signal?.throwIfAborted()
    const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name))
    const child = spawn('git', args, {
      // Not the project, where a relative entry of PATH could find a program named git.
      cwd: parse(process.execPath).root,
      env: {
        ...Object.fromEntries(inherited),
        LC_ALL: 'C',
        GIT_OPTIONAL_LOCKS: '0',
        GIT_FLUSH: '0',
        ...call.env,
      },
      stdio: [call.input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
      signal: call.signal,
      windowsHide: true,
    })
    const chunks: Buffer[] = []
    const records: RawPath[] = []
    let [partial, complaint, hasEnough] = ['', '', false]
    child.on('error', (error: NodeJS.ErrnoException) => {
      if (child.pid === undefined) reject(error.code === 'ENOENT' ? new Refused({ kind: 'noGit' }) : error)
    })
    child.stdout?.on('data', (chunk: Buffer) => {
      if (call.records === undefined) return void chunks.push(chunk)
      if (hasEnough) return
      const parts = (partial + chunk.toString('latin1')).split('\0')
      partial = parts.pop() ?? ''
      for (const part of parts) records.push(part)
      if (records.length < call.records) return
      records.length = call.records
      hasEnough = true
      child.kill()
    })
    child.stderr?.on('data', (chunk: Buffer) => {
      complaint = (complaint + chunk).slice(-COMPLAINT_CHARS)
    })
    child.on('close', (code, signal) => {
      if (complaint) call.onComplaint?.(complaint)
      if (code === 0 || hasEnough || (code === 1 && call.mayFindNothing))
        resolve({ bytes: Buffer.concat(chunks), records, complaint })
      else reject(new Error(`git: ${complaint.trim() || `ended with ${signal ?? code}`}`))
    })
    if (child.stdin && call.input !== undefined) {
      // If git stops reading, its exit status says why.
      child.stdin.on('error', () => {})
      if (typeof call.input === 'string') child.stdin.end(call.input)
      else Readable.from(inWrites(call.input)).pipe(child.stdin)
    }
  })
}

function* inWrites(records: RawPath[]): Generator<Buffer> {
  for (let at = 0; at < records.length; at += RECORDS_PER_WRITE)
    yield bytesOf(`${records.slice(at, at + RECORDS_PER_WRITE).join('\0')}\0`)
}
