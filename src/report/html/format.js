// Turns numbers from the results into text.

/** Writes a score with at most two decimals, or a dash if the score is null. */
export function formatScore(score) {
  if (score === null) return "–";
  return String(Math.round(score * 100) / 100);
}

/** Writes a number with its noun: "1 case", "2 cases". */
export function formatCount(amount, noun) {
  return amount === 1 ? `${amount} ${noun}` : `${amount} ${noun}s`;
}

/** Says how often a game-playing program beat each opponent, as in "random 90%, greedy 40%". */
export function formatWinRates(result) {
  const records = result.wins ?? [];
  return records.map((record) => `${record.opponent} ${Math.round(100 * record.rate)}%`).join(", ");
}

/** Rounds down, but forgives the error of floating point: 28.999999999999996 gives 29. */
export function roundDown(number) {
  const tolerance = 1e-9;
  return Math.floor(number + tolerance);
}

/** Writes points with their sign: "+1", "−0.5". */
export function formatPoints(amount) {
  const sign = amount < 0 ? "−" : "+";
  return sign + formatScore(Math.abs(amount));
}
