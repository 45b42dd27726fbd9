import { LatestSender } from '../api/sender';
import type { Bookmark, AnnotationView, Filter, Step } from '../api/types';
import { isWholeWork } from '../list/filters';
import { DeskState, type DeskServices } from './state.svelte';

/** Opens reviews for annotation, and records where the annotator is. */
export class Reviews {
  readonly bookmarker: LatestSender<Bookmark>;
  /** The steps from review to review that led to the open one. */
  trail: { from: string; step: Step }[] = [];

  constructor(private readonly services: DeskServices) {
    const { backend } = services;
    // A lost bookmark loses no work, and the next decision reports whatever is wrong.
    this.bookmarker = new LatestSender((at) => backend.call('bookmark', at).catch(() => undefined));
    backend.notices.on('suggestions', ({ review }) => {
      if (review === this.desk?.view.review) void this.desk.fetchSuggestions();
    });
  }

  /** Null on any other screen. */
  get desk(): DeskState | null {
    const { screen } = this.services.navigation;
    return screen instanceof DeskState ? screen : null;
  }

  async open(review: string, point?: number): Promise<DeskState> {
    return this.show(await this.services.backend.call('open_review', { review }), point);
  }

  show(view: AnnotationView, point?: number): DeskState {
    const desk = new DeskState(this.services, this, view, point);
    this.trail = [];
    this.services.navigation.show(desk);
    this.services.list.searching = false;
    return desk;
  }

  /** Opens the list's selected row. An empty project leads to the import screen. */
  async openSelected(): Promise<unknown> {
    const { list, navigation, project } = this.services;
    const { counts, is_packet, bookmark } = project.view ?? {};
    if (counts?.all === 0) return is_packet || navigation.show('import');
    await list.need(list.selected, list.selected);
    const row = list.row(list.selected);
    if (!row) return;
    await this.open(
      row.review,
      bookmark?.review === row.review ? bookmark.clause.start : undefined,
    );
  }

  async openFirstToDo(): Promise<void> {
    const { backend, list, models, status } = this.services;
    const { filter, search } = list.query;
    const first = (filter: Filter) =>
      backend.call('step_review', { from: null, step: 'next', query: { filter, search } });
    const review = isWholeWork(filter)
      ? ((await first('practice')) ??
        (await models.mostInformative(list.query, null)) ??
        (await first('open')))
      : await first(filter);
    if (review === null) return status.show('Nothing is left to do in this list.');
    await this.open(review);
  }
}
