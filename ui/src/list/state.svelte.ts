import { createContext } from 'svelte';
import { SvelteMap } from 'svelte/reactivity';
import type { Filter, ReviewCounts, ReviewQuery, ReviewRow } from '../api/types';
import type { Scope } from '../keys/command';
import type { Uses } from '../services/context';
import type { Screen } from '../services/navigation.svelte';

const PAGE = 100;
/** The filters' counts are slow for a search, so they wait until typing has paused this long. */
const COUNT_AFTER_MS = 1000;

/** The reviews that match the filter and the search, fetched a page at a time. */
export class ListState implements Screen {
  readonly name = 'list';
  filter = $state<Filter>('all');
  readonly search = $state({ text: '' });
  /** Whether keys go to the search field. */
  searching = $state(false);
  /** Null until the first page has come. */
  total = $state<number | null>(null);
  /** What each filter finds among the search's matches. Null with no search. */
  counts = $state.raw<ReviewCounts | null>(null);
  selected = $state(0);
  /** How many are under way. */
  loads = $state(0);
  /** The query that the rows answer, which lags while a search is typed. */
  loaded = $state.raw<ReviewQuery>({ filter: 'all', search: '' });

  readonly #pages = new SvelteMap<number, ReviewRow[]>();
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- nothing is drawn from it
  readonly #requests = new Map<number, Promise<void>>();
  #generation = 0;

  constructor(private readonly services: Uses<'backend' | 'navigation' | 'project'>) {}

  get scope(): Scope {
    return this.searching ? 'search' : 'list';
  }

  get field() {
    return this.searching ? this.search : null;
  }

  get query(): ReviewQuery {
    return { filter: this.filter, search: this.search.text.trim() };
  }

  get isStale(): boolean {
    return this.query.filter !== this.loaded.filter || this.query.search !== this.loaded.search;
  }

  row(index: number): ReviewRow | undefined {
    return this.#pages.get(Math.floor(index / PAGE))?.[index % PAGE];
  }

  reset(): void {
    this.filter = 'all';
    this.search.text = '';
    this.selected = 0;
    this.total = this.counts = null;
  }

  async show(): Promise<void> {
    const { navigation, project } = this.services;
    const left = navigation.screen;
    await left.leave?.();
    await Promise.all([project.refresh(), this.load(left.view)]);
    this.searching = false;
    navigation.show(this);
  }

  refresh(): Promise<void> {
    return this.load();
  }

  /** Fetches the list again, selecting `review` if it is near. The old rows stay until then. */
  async load(review?: { review: string; number: number }): Promise<void> {
    const { query } = this;
    const generation = ++this.#generation;
    const isWholeProject = query.filter === 'all' && query.search === '';
    const kept = this.isStale ? 0 : this.selected;
    const selected = review && isWholeProject ? review.number - 1 : kept;
    const page = Math.floor(selected / PAGE);
    this.loads++;
    try {
      const { rows, total } = await this.#fetch(query, page);
      if (generation !== this.#generation) return;

      this.#pages.clear();
      this.#requests.clear();
      this.#pages.set(page, rows);
      this.#requests.set(page, Promise.resolve());
      this.loaded = query;
      this.total = total;
      if (query.search === '') this.counts = null;
      else setTimeout(() => void this.#count(query, generation), COUNT_AFTER_MS);
      const found = rows.findIndex((row) => row.review === review?.review);
      this.select(found >= 0 ? page * PAGE + found : selected);
    } finally {
      this.loads--;
    }
  }

  /** Fetches whichever of these rows are missing. */
  async need(first: number, last: number): Promise<void> {
    const { loaded } = this;
    const requests = [];
    for (let page = Math.floor(first / PAGE); page <= last / PAGE; page++) {
      const request =
        this.#requests.get(page) ??
        this.#fetch(loaded, page).then(
          ({ rows }) => {
            if (loaded === this.loaded) this.#pages.set(page, rows);
          },
          (thrown: unknown) => {
            // So that it is asked for again.
            this.#requests.delete(page);
            throw thrown;
          },
        );
      this.#requests.set(page, request);
      requests.push(request);
    }
    await Promise.all(requests);
  }

  select(index: number): void {
    this.selected = Math.max(0, Math.min(index, (this.total ?? 0) - 1));
  }

  async setFilter(filter: Filter): Promise<void> {
    this.filter = filter;
    await this.load();
  }

  async clearSearch(): Promise<void> {
    this.search.text = '';
    await this.leaveSearch();
  }

  async leaveSearch(): Promise<void> {
    this.searching = false;
    if (this.isStale) await this.load();
  }

  #fetch(query: ReviewQuery, page: number) {
    return this.services.backend.call('list_reviews', { query, offset: page * PAGE, limit: PAGE });
  }

  async #count(query: ReviewQuery, generation: number): Promise<void> {
    if (generation !== this.#generation) return;
    // Whatever makes this fail makes the list fail too, which reports it.
    const page = await this.services.backend
      .call('list_reviews', { query, offset: 0, limit: 0 })
      .catch(() => null);
    if (generation === this.#generation) this.counts = page?.counts ?? null;
  }
}

export const [useList, provideList] = createContext<ListState>();
