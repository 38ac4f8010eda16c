import { messageOf, OperationError } from '../../shared/errors.ts';
import { pause, within } from '../../shared/waiting.ts';
import { explainCopy, type FromShell } from './installer.ts';
import { EXIT_MS, type Member, type MemberContext, type MemberSettings } from './member.ts';
import { killProgram, lastLines, type Program } from './processes.ts';
import { type FromAgent, send, type ToAgent } from './protocol.ts';
import { explainSsh, startSsh, tunnelsOf, wasTurnedAway } from './ssh.ts';

const ANSWER_MS = 60_000;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 10_000;
const TRIES_WHEN_TURNED_AWAY = 5;

/** All that was said over one connection. */
type Heard = FromShell & FromAgent;

/** One worker on a host, for as long as an ssh connection to it lasts. A lost connection is made again. */
export class SshHost implements Member {
  readonly name: string;
  state = 'starting';
  isWaiting = true;
  readonly #settings: MemberSettings & { sshConfig?: string };
  readonly #context: MemberContext;
  readonly #stopped = new AbortController();
  #ssh?: Program;
  /** Gives why the worker ended. */
  #ended?: Promise<string>;

  constructor(name: string, settings: MemberSettings & { sshConfig?: string }, context: MemberContext) {
    this.name = name;
    this.#settings = settings;
    this.#context = context;
  }

  async start(): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.#connect();
      } catch (error) {
        if (tries === TRIES_WHEN_TURNED_AWAY || !this.#ssh || !wasTurnedAway(this.#ssh)) throw error;
        await pause(tries * 500 * Math.random(), this.#stopped.signal);
      }
    }
  }

  async keepUp(): Promise<void> {
    const { signal } = this.#stopped;
    for (let delayMs = FIRST_RETRY_MS; ; delayMs = Math.min(2 * delayMs, LONGEST_RETRY_MS)) {
      const cause = await this.#ended;
      if (signal.aborted) return;
      if (!this.isWaiting) delayMs = FIRST_RETRY_MS;
      this.#context.log.warn(`${this.name}: ${cause}; connecting again`);
      [this.state, this.isWaiting] = ['connecting again', true];
      await pause(delayMs, signal);
      await this.#connect().catch((error) => {
        this.#ended = Promise.resolve(messageOf(error).split('\n')[0]);
      });
    }
  }

  async stop(graceSeconds: number): Promise<void> {
    this.#stopped.abort();
    if (!this.#ssh) return;
    if (this.isWaiting) this.#ssh.child.stdin.end();
    else send<ToAgent>(this.#ssh.child.stdin, { drainSeconds: graceSeconds });
    if (!this.isWaiting) await within(1_000 * graceSeconds + EXIT_MS, this.#ssh.status);
    await killProgram(this.#ssh);
  }

  #open(withTunnels = false): Program {
    this.#stopped.signal.throwIfAborted();
    const { sshConfig, env } = this.#settings;
    this.#ssh = startSsh(this.name, sshConfig, env, withTunnels ? this.#context.briefing.servers : undefined);
    return this.#ssh;
  }

  /** Resolves when the worker is ready. A host that has been seen before takes one login. */
  async #connect(): Promise<void> {
    let heard = await this.#startAgent();
    if (heard.lacksBuild) {
      await this.#install(heard);
      heard = await this.#startAgent();
    }
    if (!heard.ready) throw new OperationError(await this.#ended);
    [this.state, this.isWaiting] = [`ready with ${heard.ready.threads} thread(s)`, false];
    this.#context.log.info(`${this.name} is ${this.state}`);
  }

  async #install({ lacksNode }: Heard): Promise<void> {
    const { installer } = this.#context;
    const check = async (ssh: Program): Promise<void> => {
      if ((await ssh.status) !== 0) throw new OperationError((await explainSsh(ssh)) ?? explainCopy(ssh.errors));
    };
    this.state = `copying ${lacksNode ? 'Node.js and ' : ''}protosift`;
    if (lacksNode) await check(await installer.putNode(() => this.#open(), lacksNode));
    await check(await installer.putBuild(() => this.#open()));
    this.state = 'starting';
  }

  /** Resolves when the worker is ready or the connection has ended. */
  #startAgent(): Promise<Heard> {
    const { briefing, installer, log } = this.#context;
    const { threads, python } = this.#settings;
    const ssh = this.#open(true);
    const { stdin, stdout } = ssh.child;
    const heard: Heard = {};
    const giveUp = (failure: string): void => {
      heard.failure = failure;
      void killProgram(ssh);
    };
    const timer = setTimeout(giveUp, ANSWER_MS, 'its login did not answer; see that "ssh HOST true" returns');
    const opened = tunnelsOf(ssh, briefing.servers);
    const ownOrders = async () => {
      const tunnels = await opened;
      if (!tunnels) giveUp('it allows no tunnels; its sshd needs AllowTcpForwarding, and your key no restriction');
      return { tunnels, threads, python };
    };
    stdin.write(installer.script('start_agent'));

    return new Promise((resolve) => {
      const attended = briefing.attend([stdout, stdin], ownOrders, (message) => {
        clearTimeout(timer);
        Object.assign(heard, message);
        if (message.warning && !this.#stopped.signal.aborted) log.warn(`${this.name}: ${message.warning}`);
        if (message.ready) resolve(heard);
      });
      this.#ended = Promise.all([ssh.status, attended]).then(async () => {
        clearTimeout(timer);
        resolve(heard);
        return heard.failure ?? explainEnd(ssh, heard);
      });
    });
  }
}

async function explainEnd(ssh: Program, { ready, drained }: Heard): Promise<string> {
  if (drained) return 'its worker was stopped';
  if (ready) return 'the connection or the worker was lost';
  const output = lastLines(ssh.errors.replace(/^Allocated port.*$/gm, ''));
  return (
    (await explainSsh(ssh)) ?? `its worker did not start; see that "ssh HOST sh" gives a shell\n  ${output}`.trim()
  );
}
