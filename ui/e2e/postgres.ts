// A PostgreSQL of a journey's own, on loopback, in a temporary folder.

import { execFile } from 'node:child_process';
import { appendFileSync, chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePorts } from './window';

const DEBIAN = '/usr/lib/postgresql';
/** PostgreSQL refuses to run as root. */
const USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

export const LEAD_PASSWORD = 's3cret-of-the-lead';

export class Postgres {
  private constructor(
    private readonly folder: string,
    private readonly port: number,
  ) {}

  /** With the database `team`, whose owner `lead` may create roles. */
  static async create(): Promise<Postgres> {
    const folder = mkdtempSync(join(tmpdir(), 'clausa-pg-'));
    if (USER) chownSync(folder, USER.uid, USER.gid);
    const [port = 0] = await freePorts(1);
    const server = new Postgres(folder, port);
    const flags = '-D data -U admin -E UTF8 --locale C -N -A trust --auth-host scram-sha-256';
    await server.run('initdb', ...flags.split(' '));
    appendFileSync(
      join(folder, 'data/postgresql.conf'),
      `port = ${port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = '${folder}'\n`,
    );
    await server.start();
    await server.run(
      'psql',
      `host=${folder} port=${port} user=admin dbname=postgres`,
      ...['-c', `CREATE ROLE lead LOGIN CREATEROLE PASSWORD '${LEAD_PASSWORD}'`],
      ...['-c', 'CREATE DATABASE team OWNER lead'],
    );
    return server;
  }

  /** The lead's, with no password. */
  get url(): string {
    return `postgres://lead@127.0.0.1:${this.port}/team`;
  }

  start(): Promise<void> {
    return this.run('pg_ctl', 'start', '-w', '-D', 'data', '-l', 'log');
  }

  stop(): Promise<void> {
    return this.run('pg_ctl', 'stop', '-w', '-D', 'data', '-m', 'immediate');
  }

  async remove(): Promise<void> {
    if (existsSync(join(this.folder, 'data/postmaster.pid'))) await this.stop();
    rmSync(this.folder, { recursive: true });
  }

  private async run(program: string, ...args: string[]): Promise<void> {
    const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort().reverse() : [];
    const folders = versions.map((version) => join(DEBIAN, version, 'bin'));
    const folder = process.env.CLAUSA_POSTGRES ?? folders.find((at) => existsSync(`${at}/initdb`));
    const options = { ...USER, cwd: this.folder, env: { PATH: process.env.PATH } };
    await promisify(execFile)(join(folder ?? '', program), args, options);
  }
}
