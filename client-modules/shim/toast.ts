const SHORTEST_MS = 3000
const MS_PER_CHARACTER = 80

/** A passing line over the page, for a control that is out of sight. */
export function announce(text: string): void {
  document.querySelector('.tiller-toast')?.remove()
  const toast = document.createElement('div')
  Object.assign(toast, { className: 'tiller-toast', role: 'alert', textContent: text })
  document.body.append(toast)
  setTimeout(() => toast.remove(), Math.max(SHORTEST_MS, text.length * MS_PER_CHARACTER))
}
