import { failureOf } from '../api/backend';
import { counted, sentence } from '../parts/wording';

/** What the status line and the banner show: the save state, a short message, and a failure. */
export class Status {
  saving = $state<'idle' | 'saving' | 'saved' | 'failed'>('idle');
  /** Stays until the next key. */
  remark = $state('');
  /** Stays until it is dismissed, or something is saved. */
  failure = $state<string | null>(null);

  show(remark: string): void {
    this.remark = remark;
  }

  /** Says "Saved" only once the call has replied, which it does after its commit. */
  async save<T>(call: Promise<T>): Promise<T> {
    this.saving = 'saving';
    try {
      const reply = await call;
      this.saving = 'saved';
      this.failure = null;
      return reply;
    } catch (thrown) {
      this.saving = 'failed';
      throw new NotSaved(failureOf(thrown).message);
    }
  }

  fail(thrown: unknown, droppedKeys = 0): void {
    const message = sentence(failureOf(thrown).message);
    const dropped = ` Dropped ${counted(droppedKeys, 'key')} that came after it.`;
    this.failure =
      (thrown instanceof NotSaved ? 'Not saved. ' : '') + message + (droppedKeys ? dropped : '');
  }
}

class NotSaved extends Error {}
