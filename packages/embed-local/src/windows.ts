/** Bounds the work for one text, whatever its length. */
const MAX_WINDOWS = 8;
/** About what one window of English holds. */
const EXCERPT_CHARACTERS = 1_200;

/** Slices of equal length, up to `size`, from the very start to the very end. They leave gaps only if they must. */
export function windowsOf<T extends { length: number; slice(from: number, to: number): T }>(
  whole: T,
  size: number,
): T[] {
  if (whole.length <= size) return [whole];
  const count = Math.min(MAX_WINDOWS, Math.ceil(whole.length / size));
  const length = Math.min(size, Math.ceil(whole.length / count));
  return Array.from({ length: count }, (_, i) => {
    const from = Math.round((i * (whole.length - length)) / (count - 1));
    return whole.slice(from, from + length);
  });
}

/** Thins out a text that could never be read whole, before the cost of tokenising it. */
export function excerptsOf(text: string): string {
  const fits = text.length <= MAX_WINDOWS * EXCERPT_CHARACTERS;
  return (fits ? text : windowsOf(text, EXCERPT_CHARACTERS).join(" ")).toWellFormed();
}
