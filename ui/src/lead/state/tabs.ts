/** In the order of the work, which is also that of their keys. */
export const TABS = [
  { tab: 'overview', name: 'Overview' },
  { tab: 'setup', name: 'Set up' },
  { tab: 'sharing', name: 'Share out' },
  { tab: 'packets', name: 'Packets' },
  { tab: 'agreement', name: 'Agreement' },
  { tab: 'people', name: 'People' },
  { tab: 'reviews', name: 'Reviews' },
  { tab: 'inbox', name: 'Inbox' },
  { tab: 'gold', name: 'Gold' },
  { tab: 'hub', name: 'Hub' },
] as const;

export type Tab = (typeof TABS)[number]['tab'];
