import { InputError, messageOf, unknownName } from '../../shared/errors.ts';
import type { Log } from '../../shared/log.ts';
import { Briefing } from './briefing.ts';
import { Installer } from './installer.ts';
import type { Member, MemberContext } from './member.ts';
import type { ServerPlan } from './servers.ts';
import { SlurmJobs } from './slurm-jobs.ts';
import { SshHost } from './ssh-host.ts';

const NAMED_IN_PROGRESS = 3;

/** Workers to be added to a fleet. */
export interface WorkerRequest {
  hosts: string[];
  sshConfig?: string;
  jobs?: number;
  sbatch?: string;
  threads?: number;
  /** The interpreter on the hosts, and in the jobs. */
  hostPython?: string;
  jobPython?: string;
  env: NodeJS.ProcessEnv;
}

export interface FleetSettings extends Pick<MemberContext, 'hasWork'> {
  /** The working folder of the one run that it is for. A standing cluster has none. */
  runFolder?: string;
  /** A member has given up and left the fleet. The text names it, the cause and the remedy. */
  onFailure(text: string, hadStarted: boolean): void;
}

/** The workers that a launcher keeps running on hosts and in Slurm's jobs. */
export class Fleet {
  readonly briefing: Briefing;
  readonly #context: MemberContext;
  readonly #onFailure: FleetSettings['onFailure'];
  readonly #members = new Set<Member>();
  readonly #started = new WeakSet<Member>();
  /** Why each member gave up, by its name. */
  readonly #lost = new Map<string, string>();
  readonly #leaving = new Set<Promise<void>>();

  constructor(servers: ServerPlan, { runFolder, hasWork, onFailure }: FleetSettings, log: Log) {
    this.briefing = new Briefing(servers, runFolder);
    this.#context = { briefing: this.briefing, installer: new Installer(), log, hasWork };
    this.#onFailure = onFailure;
  }

  get members(): Member[] {
    return [...this.#members];
  }

  /** Also of the members that gave up, until one of that name is added again. */
  get states(): { name: string; state: string }[] {
    const lost = [...this.#lost].map(([name, cause]) => ({ name, state: `lost: ${cause}` }));
    return [...lost, ...this.members.map(({ name, state }) => ({ name, state }))];
  }

  get unstarted(): Member[] {
    return this.members.filter((member) => !this.#started.has(member));
  }

  /** Starts them side by side, and gives the failures of those that did not start. A host that it has is left as it is. */
  async add({ hosts, jobs, hostPython, jobPython, ...settings }: WorkerRequest): Promise<string[]> {
    const newHosts = hosts.filter((host) => !this.members.some(({ name }) => name === host));
    const members = [
      ...newHosts.map((host) => new SshHost(host, { ...settings, python: hostPython }, this.#context)),
      ...(jobs ? [new SlurmJobs({ ...settings, jobs, python: jobPython }, this.#context)] : []),
    ];
    for (const member of members) {
      this.#members.add(member);
      this.#lost.delete(member.name);
    }
    const start = async (member: Member): Promise<string[]> => {
      try {
        await member.start();
        this.#started.add(member);
        member.keepUp().catch((error) => this.#fail(member, error));
        return [];
      } catch (error) {
        return this.#fail(member, error);
      }
    };
    return (await Promise.all(members.map(start))).flat();
  }

  /** Drains the members of these names; the jobs are called `slurm`. */
  async remove(names: readonly string[], graceSeconds: number): Promise<void> {
    const known = this.members.map(({ name }) => name);
    const stranger = names.find((name) => !known.includes(name));
    if (stranger) throw new InputError(unknownName('host', stranger, known));
    const named = this.members.filter(({ name }) => names.includes(name));
    await Promise.all(named.map((member) => this.#stop(member, graceSeconds)));
  }

  async close(): Promise<void> {
    for (const member of this.members) void this.#stop(member, 0);
    await Promise.all(this.#leaving);
  }

  /** For the progress line: what keeps some of its members from working. */
  describeWaiting(): string | undefined {
    const waiting = this.members.filter(({ isWaiting }) => isWaiting).map(({ name, state }) => `${name}: ${state}`);
    const more = waiting.length - NAMED_IN_PROGRESS;
    return [...waiting.slice(0, NAMED_IN_PROGRESS), ...(more > 0 ? [`${more} more`] : [])].join('; ') || undefined;
  }

  #stop(member: Member, graceSeconds: number): Promise<void> {
    this.#members.delete(member);
    const stopped = member
      .stop(graceSeconds)
      .catch((error) => this.#context.log.warn(`${member.name}: ${messageOf(error)}`))
      .finally(() => this.#leaving.delete(stopped));
    this.#leaving.add(stopped);
    return stopped;
  }

  #fail(member: Member, error: unknown): string[] {
    // One that was stopped while it started has not failed.
    if (!this.#members.has(member)) return [];
    void this.#stop(member, 0);
    this.#lost.set(member.name, messageOf(error));
    const text = `${member.name}: ${messageOf(error)}`;
    this.#onFailure(text, this.#started.has(member));
    return [text];
  }
}
