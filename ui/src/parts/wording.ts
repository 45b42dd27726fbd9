export function number(count: number): string {
  return count.toLocaleString('en');
}

/** "1 review", "2,000 reviews". */
export function counted(count: number, noun: string): string {
  return `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Never 100%, which no model can promise. */
export function confidence(share: number): string {
  return `${Math.min(99, Math.round(share * 100))}%`;
}

/** The app's messages are also parts of the command line's, so may lack a capital and a stop. */
export function sentence(message: string): string {
  const text = message.trim().replace(/^\p{Ll}+(?=[ ,:'’])/u, (word) => {
    return word.charAt(0).toUpperCase() + word.slice(1);
  });
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

export function fileName(path: string): string {
  return path.split(/[\\/]/).findLast((part) => part !== '') ?? path;
}
