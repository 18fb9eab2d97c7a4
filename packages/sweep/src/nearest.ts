import { distance } from "fastest-levenshtein";

/** The candidate that `name` is most likely a slip for, or null if none is close. Letter case only breaks ties. */
export function nearest(name: string, candidates: Iterable<string>): string | null {
  const typed = name.toLowerCase();
  let best: string | null = null;
  let least = Infinity;
  for (const candidate of candidates) {
    const folded = candidate.toLowerCase();
    const longer = Math.max(typed.length, folded.length);
    const shorter = Math.min(typed.length, folded.length);
    const isAbridged = shorter >= 3 && (folded.startsWith(typed) || typed.startsWith(folded));
    const allowed = isAbridged ? longer : Math.floor(longer / 2);
    if (longer - shorter > allowed) continue;
    const edits = distance(typed, folded);
    const score = edits + (distance(name, candidate) - edits) / (longer + 1);
    if (edits <= allowed && score < least) {
      best = candidate;
      least = score;
    }
  }
  return best;
}
