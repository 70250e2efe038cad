// Ranges as people type them.

/** Between two plain numbers a dash or a colon makes a range. In a longer expression a dash is a minus. */
const BETWEEN_NUMBERS = /^(-?\d+)\s*[-–—:]\s*(-?\d+)$/;
const BETWEEN_ANYTHING = /^(?:from\s+)?(.*[\d)])\s*(?:to|through|…|\.\.\.|–|—)\s*([-\d(].*)$/i;

/** @param {string} typed One entry of a list. */
function entry(typed) {
  const text = typed.trim().replace(/−/g, "-");
  const plain = text.match(BETWEEN_NUMBERS);
  if (plain && BigInt(plain[1]) > BigInt(plain[2])) {
    throw new RangeError(`\`${text}\` runs backwards. Write \`${plain[2]}-${plain[1]}\` for the range, or the one number that you mean.`);
  }
  const ends = plain ?? text.match(BETWEEN_ANYTHING);
  return ends ? `${ends[1]}..${ends[2]}` : typed;
}

/**
 * `typed` in the rules language: `0-20`, `0 to 20` and `[0-5, 3]` become `0..20`, `0..20` and `[0..5, 3]`.
 * @param {string} typed
 * @throws {RangeError} If it could be a range or a difference.
 */
export const inRulesLanguage = (typed) => typed.split(/([,[\]])/).map(entry).join("");
