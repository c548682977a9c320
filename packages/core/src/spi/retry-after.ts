/** How long a `Retry-After` header asks a client to wait. It holds seconds or a date. */
export function retryAfterMs(header: string | null | undefined): number {
  if (!header) return 0;
  return Math.max(0, /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0;
}

/** Whether an HTTP status says to try again. */
export function isPassing(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}
