export async function verdictOf(_session: string): Promise<string | undefined> {
  return undefined
}
