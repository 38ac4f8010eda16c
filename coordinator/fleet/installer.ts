import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { machine, type } from 'node:os';
import { OperationError } from '../../shared/errors.ts';
import { readPackageFile } from '../../shared/package-files.ts';
import { shellWord } from '../../shared/wording.ts';
import { packBuild, packNode } from './archives.ts';
import { lastLines, type Program } from './processes.ts';
import { receive } from './protocol.ts';
import { newSecret } from './servers.ts';

/** What `host.sh` says. */
export interface FromShell {
  lacksNode?: { platform: string; unzips: boolean };
  lacksBuild?: true;
  awaitsInput?: true;
}

/** Starts `sh` on a host, reading standard input. */
export type Shell = () => Program;

const OLDEST_NODE: string = JSON.parse(readPackageFile('package.json').toString()).engines.node.replace('>=', '');
const NODE_CHECK = `process.exit(+(process.versions.node.localeCompare("${OLDEST_NODE}", "en", { numeric: true }) < 0))`;
const NODE_REMEDY = `install Node.js ${OLDEST_NODE} or later there, on the PATH that a login has`;
const FULL_DISK = /No space left|ENOSPC|quota exceeded|EDQUOT|File too large|EFBIG|size limit/i;

/** The cause and the remedy, from what a failed copy printed. */
export function explainCopy(errors: string): string {
  if (FULL_DISK.test(errors)) return 'its disk or quota is full; make room for 150 MB in ~/.cache/protosift there';
  const output = lastLines(errors);
  if (errors.includes('Node.js does not run'))
    return `this machine's Node.js does not run there; ${NODE_REMEDY}\n  ${output}`;
  return `cannot copy protosift to ~/.cache/protosift there; see that the folder can be written\n  ${output}`;
}

/** Puts this build, and if need be this Node.js, into the cache under a host's home. */
export class Installer {
  readonly build = packBuild();
  readonly node = packNode();

  /** `host.sh`, ending in a call of one of its functions. */
  script(...call: string[]): string {
    const values = {
      build_name: this.build.name,
      node_name: this.node.name,
      node_check: NODE_CHECK,
      unpack: readPackageFile('coordinator/fleet/unpack.cjs').toString(),
    };
    const assignments = Object.entries(values).map(([name, value]) => `${name}=${shellWord(value)}`);
    return [...assignments, readPackageFile('coordinator/fleet/host.sh'), call.map(shellWord).join(' '), ''].join('\n');
  }

  async putNode(shell: Shell, { platform, unzips }: NonNullable<FromShell['lacksNode']>): Promise<Program> {
    const own = `${type()} ${machine()}`;
    if (platform !== own) {
      throw new OperationError(
        `it has no fit Node.js, and is ${platform} where this machine is ${own}; ${NODE_REMEDY}`,
      );
    }
    const call = ['put_node', newSecret().slice(0, 8), `${statSync(process.execPath).size}`];
    if (unzips) return this.#put(shell, [...call, 'gzip', '-dc'], this.node.gzipped);
    return this.#put(shell, [...call, 'cat'], () => readFile(process.execPath));
  }

  putBuild(shell: Shell, ...node: string[]): Promise<Program> {
    return this.#put(shell, ['put_build', ...node], this.build.gzipped);
  }

  /** Gives the shell once it has ended. */
  async #put(shell: Shell, call: string[], content: () => Promise<Buffer>): Promise<Program> {
    const program = shell();
    const { stdin, stdout } = program.child;
    stdin.write(this.script(...call));
    await new Promise((resolve, reject) => {
      void receive<FromShell>(stdout, () => content().then((bytes) => stdin.end(bytes), reject));
      void program.status.then(resolve);
    });
    return program;
  }
}
